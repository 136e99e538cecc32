use std::fmt;
use std::time::Duration;

use massdraw::Statistics;
use massdraw_device::Lap;
use serde_json::{Value, json};

use crate::Timings;

/// What a run of frames drew, and how long it took.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// The adapter's name.
    pub device: String,
    /// The number of frames that were drawn, timed or not.
    pub frames: u64,
    /// The times of the frames after the warm-up.
    pub timings: Timings,
    /// From the start of the example, or the end of its run before, until the GPU finished the first frame.
    pub first_frame: Duration,
    /// What the last frame drew.
    pub statistics: Statistics,
    /// The GPU time of the last frame's update and of each of its passes.
    pub passes: Vec<Lap>,
}

impl Report {
    /// An object with the fields that `docs/examples.md` lists.
    pub fn to_json(&self) -> Value {
        let run = [
            ("device", json!(self.device)),
            ("frames", json!(self.frames)),
            ("timed_frames", json!(self.timings.frames)),
            ("first_frame_ms", milliseconds(self.first_frame)),
            ("gpu_pass_ms", self.pass_times().into_iter().collect()),
        ];
        run.into_iter().chain(self.times()).chain(self.counts()).collect()
    }

    pub(crate) fn times(&self) -> Vec<(&'static str, Value)> {
        let timings = &self.timings;
        vec![
            ("fps", json!((timings.fps() * 100.0).round() / 100.0)),
            ("frame_ms", milliseconds(timings.frame)),
            ("frame_p99_ms", milliseconds(timings.frame_p99)),
            ("gpu_ms", milliseconds(timings.gpu)),
            ("cpu_ms", milliseconds(timings.cpu())),
            ("update_ms", milliseconds(timings.update)),
            ("record_ms", milliseconds(timings.record)),
            ("submit_ms", milliseconds(timings.submit)),
        ]
    }

    pub(crate) fn pass_times(&self) -> Vec<(&'static str, Value)> {
        self.passes.iter().map(|pass| (pass.name, milliseconds(pass.time))).collect()
    }

    pub(crate) fn counts(&self) -> Vec<(&'static str, Value)> {
        let statistics = &self.statistics;
        macro_rules! fields {
            ($($name:ident),*) => { vec![$((stringify!($name), json!(statistics.$name))),*] };
        }
        let mut counts = fields![
            instances,
            visible,
            culled_in_clusters_outside,
            culled_in_clusters_occluded,
            culled_outside,
            culled_by_distance,
            culled_too_small,
            culled_occluded,
            by_hardware,
            by_compute,
            by_lod,
            submeshes,
            meshlets,
            culled_meshlets,
            shadow_casters,
            skinned,
            playing,
            triangles,
            vertices,
            target_size,
            target_bytes,
            bytes_uploaded,
            dispatches,
            pipeline_binds,
            draw_calls
        ];
        counts.push(("draws_saved", json!(statistics.draws_saved())));
        counts
    }
}

/// Two lines, for a terminal.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Statistics { instances, visible, triangles, draw_calls, .. } = self.statistics;
        let Timings { frame, gpu, .. } = self.timings;
        writeln!(
            f,
            "{visible} of {instances} instances visible, {triangles} triangles, {draw_calls} draw calls"
        )?;
        write!(
            f,
            "{frame:.3?} a frame ({:.1} fps), CPU {:.3?}, GPU {gpu:.3?}, on {}",
            self.timings.fps(),
            self.timings.cpu(),
            self.device
        )
    }
}

fn milliseconds(time: Duration) -> Value {
    json!(time.as_nanos() as f64 / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_json_has_every_field_of_the_statistics() {
        let (json, listing) = (Report::default().to_json(), format!("{:?}", Statistics::default()));
        let fields: Vec<_> = listing.split(' ').filter_map(|word| word.strip_suffix(':')).collect();
        let missing: Vec<_> = fields.into_iter().filter(|it| json.get(it).is_none()).collect();
        // `record_ms` gives its mean.
        assert_eq!(missing, ["record_time"]);
    }
}
