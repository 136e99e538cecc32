//! One run of frames: keeping them in flight, and gathering what they measured.

use std::time::{Duration, Instant};

use massdraw::{Gpu, Pending, Statistics, View};
use massdraw_device::{FramesInFlight, Lap, Ticket, Timer};

use crate::meter::{CpuTimes, DRAW, Meter, UPDATE};
use crate::{Report, Result, Timings};

const IN_FLIGHT: usize = 2;
const HEADLESS_STEP: f64 = 1.0 / 60.0;
/// How often the numbers that a window shows are renewed.
const REFRESH: Duration = Duration::from_millis(500);

/// A frame's statistics: on their way from the GPU, or as the example counted them.
pub(crate) enum Counts {
    Pending(Pending<Statistics>),
    Known(Box<Statistics>),
}

pub(crate) struct Run {
    /// What is known so far. Its timings are those of the last moments.
    pub report: Report,
    start: Instant,
    /// The scene time of the frame before.
    time: f64,
    in_flight: FramesInFlight,
    slots: [Slot; IN_FLIGHT],
    /// Runs over the frames that count towards the result.
    timed: Option<Meter>,
    recent: Meter,
    counts_are_stale: bool,
}

/// What waits for one frame in flight.
#[derive(Default)]
struct Slot {
    timer: Timer,
    is_submitted: bool,
    counts: Option<Counts>,
}

impl Run {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            report: Report { device: gpu.adapter().name.clone(), ..Report::default() },
            start: Instant::now(),
            time: 0.0,
            in_flight: FramesInFlight::for_timing(gpu, IN_FLIGHT),
            slots: Default::default(),
            timed: None,
            recent: Meter::start(),
            counts_are_stale: true,
        }
    }

    /// The next frame's scene time, and the step to it.
    pub fn tick(&mut self, headless: bool) -> (f32, f32) {
        let number = self.report.frames;
        let time = match number {
            1.. if !headless => self.start.elapsed().as_secs_f64(),
            _ => number as f64 * HEADLESS_STEP,
        };
        let before = std::mem::replace(&mut self.time, time);
        (time as f32, if headless || number == 0 { HEADLESS_STEP } else { time - before } as f32)
    }

    /// Whether a window that shows the statistics should have new ones.
    pub fn wants_counts(&self) -> bool {
        self.counts_are_stale
    }

    /// The timer for the next frame.
    pub fn timer(&mut self, view: &mut View) -> Result<&mut Timer> {
        let slot = self.report.frames as usize % IN_FLIGHT;
        self.gather(slot, view)?;
        Ok(&mut self.slots[slot].timer)
    }

    /// Notes a submitted frame, and waits until there is room for the next.
    pub fn push(&mut self, ticket: Ticket, cpu: CpuTimes, counts: Option<Counts>) -> Result {
        self.counts_are_stale &= counts.is_none();
        let slot = &mut self.slots[self.report.frames as usize % IN_FLIGHT];
        (slot.is_submitted, slot.counts) = (true, counts);
        self.report.frames += 1;
        self.in_flight.push(ticket)?;
        self.timed.iter_mut().chain([&mut self.recent]).for_each(|meter| meter.add_frame(cpu));
        if self.recent.elapsed() >= REFRESH {
            self.report.timings = std::mem::replace(&mut self.recent, Meter::start()).timings();
            self.counts_are_stale = true;
        }
        Ok(())
    }

    /// Starts the stretch of timed frames. Call [`finish`](Self::finish) first.
    pub fn start_timing(&mut self) {
        self.timed = Some(Meter::start());
    }

    /// Waits for all frames. Ends the stretch of timed ones, if there is one, and returns its times.
    pub fn finish(&mut self, gpu: &Gpu, view: &mut View) -> Result<Option<Timings>> {
        gpu.finish()?;
        let oldest = self.report.frames as usize;
        (oldest..oldest + IN_FLIGHT).try_for_each(|frame| self.gather(frame % IN_FLIGHT, view))?;
        Ok(self.timed.take().map(|meter| meter.timings()))
    }

    /// Takes the results of the frame that last used `slot`. It has finished, so nothing waits.
    fn gather(&mut self, slot: usize, view: &mut View) -> Result {
        let Slot { timer, is_submitted, counts } = &mut self.slots[slot];
        if !std::mem::take(is_submitted) {
            return Ok(());
        }
        let laps = timer.latest()?;
        self.timed.iter_mut().chain([&mut self.recent]).for_each(|meter| meter.add_laps(laps));
        let (statistics, drawing) = match counts.take() {
            Some(Counts::Pending(counts)) => (counts.wait()?, view.pass_times()?),
            Some(Counts::Known(counts)) => (*counts, vec![total(laps, DRAW)]),
            None => return Ok(()),
        };
        self.report.statistics = statistics;
        self.report.passes = [total(laps, UPDATE)].into_iter().chain(drawing).collect();
        Ok(())
    }
}

fn total(laps: &[Lap], name: &'static str) -> Lap {
    Lap { name, time: laps.iter().filter(|lap| lap.name == name).map(|lap| lap.time).sum() }
}
