//! Timing frames without slowing them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use massdraw_device::Lap;

pub(crate) const UPDATE: &str = "update";
pub(crate) const DRAW: &str = "draw";
/// The name of a lap in which the GPU waited for the CPU.
pub(crate) const IDLE: &str = "idle";
/// Bounds the memory of a window that stays open.
const MOST_INTERVALS: usize = 1 << 16;

/// How long frames took, after the warm-up. All but the percentile are means.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Timings {
    /// The number of frames that were timed.
    pub frames: u32,
    /// The wall clock per frame.
    pub frame: Duration,
    /// The time that 99% of frames stayed within.
    pub frame_p99: Duration,
    /// The CPU time of the example's update.
    pub update: Duration,
    /// The CPU time to record the drawing.
    pub record: Duration,
    /// The CPU time to submit.
    pub submit: Duration,
    /// The GPU time from the frame's first command to its last.
    pub gpu: Duration,
}

impl Timings {
    /// The CPU time to update, record and submit, without waiting.
    pub fn cpu(&self) -> Duration {
        self.update + self.record + self.submit
    }

    /// Frames per second.
    pub fn fps(&self) -> f64 {
        if self.frame.is_zero() { 0.0 } else { 1.0 / self.frame.as_secs_f64() }
    }
}

/// The CPU time of one frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct CpuTimes {
    pub update: Duration,
    pub record: Duration,
    pub submit: Duration,
}

/// Adds up the times of a stretch of frames.
pub(crate) struct Meter {
    start: Instant,
    last_frame: Instant,
    frames: u32,
    cpu: CpuTimes,
    gpu: Duration,
    /// The GPU's times arrive late, so they have a count of their own.
    gpu_frames: u32,
    intervals: VecDeque<Duration>,
}

impl Meter {
    pub fn start() -> Self {
        let start = Instant::now();
        Self {
            start,
            last_frame: start,
            frames: 0,
            cpu: CpuTimes::default(),
            gpu: Duration::ZERO,
            gpu_frames: 0,
            intervals: VecDeque::new(),
        }
    }

    /// Notes a frame, once there is room for the next.
    pub fn add_frame(&mut self, cpu: CpuTimes) {
        let before = std::mem::replace(&mut self.last_frame, Instant::now());
        if self.intervals.len() == MOST_INTERVALS {
            self.intervals.pop_front();
        }
        // The first frame had none before it to wait for.
        self.intervals.extend((self.frames > 0).then(|| self.last_frame - before));
        self.frames += 1;
        self.cpu.update += cpu.update;
        self.cpu.record += cpu.record;
        self.cpu.submit += cpu.submit;
    }

    /// Notes the laps of a frame that the GPU has finished.
    pub fn add_laps(&mut self, laps: &[Lap]) {
        self.gpu += laps.iter().filter(|lap| lap.name != IDLE).map(|lap| lap.time).sum();
        self.gpu_frames += 1;
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// The times from the start until now.
    pub fn timings(&self) -> Timings {
        let frames = self.frames.max(1);
        let frame = self.elapsed() / frames;
        Timings {
            frames: self.frames,
            frame,
            frame_p99: percentile_99(self.intervals.clone().into()).unwrap_or(frame),
            update: self.cpu.update / frames,
            record: self.cpu.record / frames,
            submit: self.cpu.submit / frames,
            gpu: self.gpu / self.gpu_frames.max(1),
        }
    }
}

/// The least of `times` that 99% of them do not exceed.
fn percentile_99(mut times: Vec<Duration>) -> Option<Duration> {
    times.sort_unstable();
    (times.len() * 99).div_ceil(100).checked_sub(1).map(|index| times[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_percentile_leaves_out_the_slowest_hundredth() {
        let up_to = |most| percentile_99((1..=most).rev().map(Duration::from_secs).collect());
        assert_eq!([1, 99, 100, 1000].map(|most| up_to(most).unwrap().as_secs()), [1, 99, 99, 990]);
    }

    #[test]
    fn gpu_time_is_the_mean_of_the_busy_laps() {
        let lap = |name, seconds| Lap { name, time: Duration::from_secs(seconds) };
        let mut meter = Meter::start();
        meter.add_laps(&[lap(UPDATE, 1), lap(IDLE, 50), lap(DRAW, 2)]);
        meter.add_laps(&[lap(DRAW, 5)]);
        assert_eq!(meter.timings().gpu, Duration::from_secs(4));
    }
}
