//! The loop of frames.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use glam::Vec3;
use massdraw::{Format, Gpu, GpuOptions, Image, Pending, Statistics};
use massdraw::{Texture, TextureDesc, View};
use massdraw_device::{AdapterKind, FramesInFlight, Lap, Timer};
use serde_json::Value;

use crate::frame::Outcome;
use crate::meter::{CpuTimes, Meter};
use crate::window::Window;
use crate::{Flags, Frame, Orbit, Report, Result};

const IN_FLIGHT: usize = 2;
const HEADLESS_FRAMES: u64 = 60;
const HEADLESS_STEP: f64 = 1.0 / 60.0;
const LONGEST_WARM_UP: u64 = 30;

/// Runs an example, in a window or headless.
pub struct Viewer {
    /// The GPU that the flags chose.
    pub gpu: Gpu,
    /// The view that frames are drawn with. The flags are applied to its settings when a run starts.
    pub view: View,
    /// The camera, unless the example sets [`Frame::camera`].
    pub orbit: Orbit,
    flags: Flags,
    window: Option<Window>,
    opened: Instant,
    /// What the last frame showed.
    picture: Texture,
}

/// The state of one run of frames.
struct Run {
    start: Instant,
    /// The scene time of the frame before.
    time: f64,
    in_flight: FramesInFlight,
    /// One per frame in flight, with whether a meter waits for its laps.
    timers: [(Timer, bool); IN_FLIGHT],
    meter: Option<Meter>,
}

/// A frame's statistics: on their way from the GPU, or as the example counted them.
enum Counts {
    Pending(Pending<Statistics>),
    Known(Statistics),
}

impl Viewer {
    /// Opens the GPU and the window, and calls `example`. Prints any error, and fails if there is
    /// one or if the validation layer has spoken.
    pub fn main(title: &str, flags: &Flags, example: impl FnOnce(&mut Self) -> Result) -> ExitCode {
        let run = || -> Result {
            let mut viewer = Self::open(title, flags)?;
            let log = viewer.gpu.validation_log().clone();
            example(&mut viewer)?;
            // Leaks are reported when the device goes.
            drop(viewer);
            match log.take().len() {
                0 => Ok(()),
                messages => Err(format!("the validation layer gave {messages} messages").into()),
            }
        };
        run()
            .inspect_err(|error| eprintln!("error: {error}"))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
    }

    fn open(title: &str, flags: &Flags) -> Result<Self> {
        let opened = Instant::now();
        let mut options = GpuOptions::default();
        options.adapter = flags.adapter.clone().or(options.adapter);
        let gpu = Gpu::with(&options)?;
        let window = (!flags.headless).then(|| Window::open(&gpu, title, flags)).transpose()?;
        let view = View::new(&gpu, flags.size)?;
        let (orbit, picture) = (Orbit::new(Vec3::Z * 3.0, Vec3::ZERO), view.picture().clone());
        Ok(Self { gpu, view, orbit, flags: flags.clone(), window, opened, picture })
    }

    /// The count that `--instances` gives; else `on_gpu`, or `on_cpu` for a software driver.
    pub fn instances(&self, on_gpu: usize, on_cpu: usize) -> usize {
        let suited = if self.gpu.adapter().kind == AdapterKind::Cpu { on_cpu } else { on_gpu };
        self.flags.instances.map_or(suited, |count| count as usize)
    }

    /// Calls `example` for each frame until the last, prints a summary, and saves what the flags ask for.
    pub fn run(&mut self, example: impl FnMut(&mut Frame<'_>) -> Result) -> Result {
        let report = self.measure(self.frames(), example)?;
        println!("{report}");
        self.save(&report.to_json())
    }

    /// The length of a run, or `None` if it lasts until the window is closed.
    pub fn frames(&self) -> Option<u64> {
        self.flags.frames.or(self.flags.headless.then_some(HEADLESS_FRAMES))
    }

    /// Whether the user has asked to close the window, which ends each run after one more frame.
    pub fn is_closing(&self) -> bool {
        self.window.as_ref().is_some_and(Window::is_closing)
    }

    /// Changes the title of the window, if there is one.
    pub fn set_title(&self, title: &str) {
        self.window.iter().for_each(|window| window.set_title(title));
    }

    /// Calls `example` for each of `frames` frames, with time starting at zero. For an example
    /// that makes several runs, and then calls [`save`](Self::save).
    pub fn measure(
        &mut self,
        frames: Option<u64>,
        mut example: impl FnMut(&mut Frame<'_>) -> Result,
    ) -> Result<Report> {
        self.flags.apply(&mut self.view.settings);
        let frames = frames.unwrap_or(u64::MAX).max(1);
        let warm_up = (frames - 1).div_ceil(4).min(LONGEST_WARM_UP);
        let mut report = Report { device: self.gpu.adapter().name.clone(), ..Report::default() };
        let mut run = Run::new();
        for number in 0..frames {
            if let Some(window) = &mut self.window {
                let size = window.next_frame(&mut self.orbit)?;
                self.view.resize(size.unwrap_or(self.view.size()))?;
            }
            let last = number + 1 == frames || self.is_closing();
            // Being inspected slows the last frame, so it is timed only if no other was.
            if last && let Some(timings) = run.stop_meter(&self.gpu)? {
                report.timings = timings;
            }
            if number == warm_up || (last && report.timings.frames == 0) {
                self.gpu.finish()?;
                run.meter = Some(Meter::start());
            }
            let counts = self.frame(&mut run, number, last, &mut example)?;
            if number == 0 {
                self.gpu.finish()?;
                report.first_frame = self.opened.elapsed();
            }
            if let Some(counts) = counts {
                report.timings = run.stop_meter(&self.gpu)?.unwrap_or(report.timings);
                report.frames = number + 1;
                self.gpu.finish()?;
                let laps = run.timers[number as usize % IN_FLIGHT].0.latest()?;
                (report.statistics, report.passes) = match counts {
                    Counts::Pending(counts) => {
                        (counts.wait()?, passes(laps, self.view.pass_times()?))
                    }
                    Counts::Known(counts) => (counts, passes(laps, Vec::new())),
                };
                break;
            }
        }
        Ok(report)
    }

    /// Writes `json` and the last frame's picture, where the flags name files for them.
    pub fn save(&self, json: &Value) -> Result {
        if let Some(path) = &self.flags.json {
            std::fs::write(path, format!("{json:#}\n"))
                .map_err(|error| format!("{}: {error}", path.display()))?;
        }
        if let Some(path) = &self.flags.png {
            let [width, height, _] = self.picture.size();
            let srgb =
                Texture::new(&self.gpu, TextureDesc::flat(Format::Rgba8Srgb, [width, height]))?;
            let mut commands = self.gpu.commands()?;
            self.picture.blit_to(&mut commands, &srgb)?;
            commands.submit()?;
            Image::from_rgba8([width, height], srgb.read()?)?.save_png(path)?;
        }
        Ok(())
    }

    /// Records, submits and shows a frame. Returns its statistics if it is to be `inspected`.
    fn frame(
        &mut self,
        run: &mut Run,
        number: u64,
        inspected: bool,
        example: &mut impl FnMut(&mut Frame<'_>) -> Result,
    ) -> Result<Option<Counts>> {
        let time = match self.window {
            Some(_) => run.start.elapsed().as_secs_f64(),
            None => number as f64 * HEADLESS_STEP,
        };
        let before = std::mem::replace(&mut run.time, time);
        let delta = if number == 0 { HEADLESS_STEP } else { time - before };
        let slot = number as usize % IN_FLIGHT;
        run.collect_laps(slot)?;
        let (timer, awaited) = &mut run.timers[slot];
        *awaited = run.meter.is_some();
        self.view.settings.time_passes = inspected;

        let start = Instant::now();
        let mut commands = self.gpu.commands()?;
        timer.start(&mut commands)?;
        let mut frame = Frame {
            commands: &mut commands,
            view: &mut self.view,
            camera: self.orbit.camera(),
            number,
            time: time as f32,
            delta: delta as f32,
            timer,
            outcome: Outcome::default(),
        };
        example(&mut frame)?;
        let outcome = frame.outcome;
        let updated = outcome.updated.ok_or("the example neither drew nor showed anything")?;
        timer.lap(&mut commands, "draw")?;
        let counts = match (inspected, outcome.rendered) {
            (false, _) => None,
            (true, true) => Some(Counts::Pending(self.view.statistics(&mut commands)?)),
            (true, false) => Some(Counts::Known(outcome.counted)),
        };
        let recorded = Instant::now();
        let ticket = commands.submit()?;
        let cpu = CpuTimes {
            update: (updated - start).saturating_sub(outcome.waited),
            record: recorded - updated,
            submit: recorded.elapsed(),
        };

        self.picture = outcome.picture.unwrap_or_else(|| self.view.picture().clone());
        if let Some(window) = &mut self.window {
            window.present(&self.picture)?;
        }
        run.in_flight.push(ticket)?;
        run.meter.iter_mut().for_each(|meter| meter.add_frame(cpu));
        Ok(counts)
    }
}

impl Run {
    fn new() -> Self {
        Self {
            start: Instant::now(),
            time: 0.0,
            in_flight: FramesInFlight::new(IN_FLIGHT),
            timers: Default::default(),
            meter: None,
        }
    }

    /// Hands the meter the laps of the frame that last used `slot`, which has finished.
    fn collect_laps(&mut self, slot: usize) -> Result {
        let (timer, awaited) = &mut self.timers[slot];
        if let (true, Some(meter)) = (std::mem::take(awaited), &mut self.meter) {
            meter.add_laps(timer.latest()?);
        }
        Ok(())
    }

    /// Waits for the timed frames, if there are any, and returns their times.
    fn stop_meter(&mut self, gpu: &Gpu) -> Result<Option<crate::Timings>> {
        gpu.finish()?;
        (0..IN_FLIGHT).try_for_each(|slot| self.collect_laps(slot))?;
        Ok(self.meter.take().map(|meter| meter.timings()))
    }
}

/// A frame's own laps, with its drawing split into the view's passes if there are any.
fn passes(laps: &[Lap], of_view: Vec<Lap>) -> Vec<Lap> {
    let total = |name| {
        let time: Duration = laps.iter().filter(|lap| lap.name == name).map(|lap| lap.time).sum();
        Lap { name, time }
    };
    let drawing = if of_view.is_empty() { vec![total("draw")] } else { of_view };
    std::iter::once(total("update")).chain(drawing).collect()
}
