//! Times whole frames by the wall clock.

use std::fmt;
use std::time::{Duration, Instant};

use massdraw::{Gpu, Image, Scene, Statistics, View, ViewSettings};
use massdraw_device::{FramesInFlight, Lap};

use crate::Result;
use crate::scenes::Script;

const SIZE: [u32; 2] = [1920, 1080];
/// The warm-up and the timing each end after this many frames, or this long and ten frames.
const FRAMES: usize = 300;
const LONGEST: Duration = Duration::from_millis(400);

pub struct Timing {
    pub picture: Image,
    /// From one frame's end to the next, with two in flight. Sorted.
    frames: Vec<Duration>,
    /// To update, record and submit. Sorted.
    cpu: Vec<Duration>,
    /// From the empty scene to the first finished frame.
    first_frame: Duration,
    gpu_bytes: u64,
    statistics: Statistics,
    passes: Vec<Lap>,
}

pub fn measure(
    gpu: &Gpu,
    build: impl FnOnce(&mut Scene) -> Result<Script>,
    configure: fn(&mut ViewSettings),
) -> Result<Timing> {
    gpu.finish()?;
    let start = Instant::now();
    let (mut scene, mut view) = (Scene::new(gpu)?, View::new(gpu, SIZE)?);
    configure(&mut view.settings);
    let Script { camera, mut update } = build(&mut scene)?;
    let mut frame = |view: &mut View| -> Result<_> {
        scene.time += 1.0 / 60.0;
        let mut commands = gpu.commands()?;
        update(&mut commands, &mut scene)?;
        view.render(&mut commands, &scene, &camera)?;
        Ok(commands)
    };
    frame(&mut view)?.submit()?.wait()?;
    let first_frame = start.elapsed();

    let (mut frames, mut cpu, mut in_flight) =
        (Vec::new(), Vec::new(), FramesInFlight::for_timing(gpu, 2));
    for _warm_up_then_timed in 0..2 {
        (frames, cpu) = (Vec::new(), Vec::new());
        let start = Instant::now();
        while frames.len() < FRAMES && (frames.len() < 10 || start.elapsed() < LONGEST) {
            let start = Instant::now();
            let ticket = frame(&mut view)?.submit()?;
            cpu.push(start.elapsed());
            in_flight.push(ticket)?;
            frames.push(start.elapsed());
        }
    }
    frames.sort();
    cpu.sort();

    view.settings.time_passes = true;
    let mut commands = frame(&mut view)?;
    let statistics = view.statistics(&mut commands)?;
    commands.submit()?;
    let (statistics, picture) = (statistics.wait()?, view.read()?);
    gpu.finish()?;
    let gpu_bytes = massdraw::bytes_in_use(gpu)?;
    Ok(Timing {
        picture,
        frames,
        cpu,
        first_frame,
        gpu_bytes,
        statistics,
        passes: view.pass_times()?,
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn percentile(sorted: &[Duration], percent: usize) -> f64 {
    milliseconds(sorted[(sorted.len() - 1) * percent / 100])
}

impl Timing {
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({
            "ms": percentile(&self.frames, 50),
            "p99_ms": percentile(&self.frames, 99),
            "cpu_ms": percentile(&self.cpu, 50),
            "first_frame_ms": milliseconds(self.first_frame),
            "gpu_bytes": self.gpu_bytes,
            "visible": self.statistics.visible,
            "draw_calls": self.statistics.draw_calls,
        })
    }

    pub fn passes(&self) -> String {
        let passes: Vec<_> = self
            .passes
            .iter()
            .map(|it| format!("{} {:.3}", it.name, milliseconds(it.time)))
            .collect();
        passes.join(", ")
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:8.3} ms  p99 {:8.3}  cpu {:.3}  first {:5.0}  {:5} MB  visible {}",
            percentile(&self.frames, 50),
            percentile(&self.frames, 99),
            percentile(&self.cpu, 50),
            milliseconds(self.first_frame),
            self.gpu_bytes / 1_000_000,
            self.statistics.visible,
        )
    }
}
