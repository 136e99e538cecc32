//! The loop of frames.

use std::process::ExitCode;
use std::time::Instant;

use glam::Vec3;
use massdraw::{Format, Gpu, GpuOptions, Image, Texture, TextureDesc, View};
use massdraw_device::AdapterKind;
use serde_json::Value;

use crate::frame::Outcome;
use crate::meter::{CpuTimes, DRAW};
use crate::run::{Counts, Run};
use crate::window::Window;
use crate::{Flags, Frame, Orbit, Report, Result};

const HEADLESS_FRAMES: u64 = 60;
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
    /// When the example started, or its last run ended.
    idle_since: Instant,
    /// What the last frame showed.
    picture: Texture,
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
        let idle_since = Instant::now();
        let mut options = GpuOptions::default();
        options.adapter = flags.adapter.clone().or(options.adapter);
        let gpu = Gpu::with(&options)?;
        let window = (!flags.headless).then(|| Window::open(&gpu, title, flags)).transpose()?;
        let view = View::new(&gpu, flags.size)?;
        let (orbit, picture) = (Orbit::new(Vec3::Z * 3.0, Vec3::ZERO), view.picture().clone());
        Ok(Self { gpu, view, orbit, flags: flags.clone(), window, idle_since, picture })
    }

    /// The count that `--instances` gives; else `on_gpu`, or `on_cpu` for a software driver.
    pub fn instances(&self, on_gpu: usize, on_cpu: usize) -> usize {
        self.flags.instances.map_or(self.suited(on_gpu, on_cpu), |count| count as usize)
    }

    /// `on_gpu`, or `on_cpu` for a software driver.
    pub fn suited<T>(&self, on_gpu: T, on_cpu: T) -> T {
        if self.gpu.adapter().kind == AdapterKind::Cpu { on_cpu } else { on_gpu }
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
        let (mut run, mut timings) = (Run::new(&self.gpu), None);
        for number in 0..frames {
            if let Some(window) = &mut self.window {
                let size = window.next_frame(&mut self.orbit)?;
                self.view.resize(size.unwrap_or(self.view.size()))?;
            }
            // Being inspected slows the last frame, so it is timed only if no other was.
            let last = number + 1 == frames || self.is_closing();
            if number == warm_up || last {
                timings = run.finish(&self.gpu, &mut self.view)?;
                if timings.is_none() {
                    run.start_timing();
                }
            }
            self.frame(&mut run, last, &mut example)?;
            if number == 0 {
                self.gpu.finish()?;
                run.report.first_frame = self.idle_since.elapsed();
            }
            if last {
                break;
            }
        }
        let timings = run.finish(&self.gpu, &mut self.view)?.or(timings).unwrap_or_default();
        self.idle_since = Instant::now();
        Ok(Report { timings, ..run.report })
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

    /// Records, submits and shows a frame.
    fn frame(
        &mut self,
        run: &mut Run,
        last: bool,
        example: &mut impl FnMut(&mut Frame<'_>) -> Result,
    ) -> Result {
        let watched = self.window.as_ref().is_some_and(Window::shows_statistics);
        let inspected = last || (watched && run.wants_counts());
        self.view.settings.time_passes = inspected;
        let (number, (time, delta)) = (run.report.frames, run.tick(self.window.is_none()));
        let timer = run.timer(&mut self.view)?;

        let start = Instant::now();
        let mut commands = self.gpu.commands()?;
        timer.start(&mut commands)?;
        let mut frame = Frame {
            commands: &mut commands,
            view: &mut self.view,
            camera: self.orbit.camera(),
            number,
            time,
            delta,
            timer,
            outcome: Outcome::default(),
        };
        example(&mut frame)?;
        let outcome = frame.outcome;
        let updated = outcome.updated.ok_or("the example neither drew nor showed anything")?;
        timer.lap(&mut commands, DRAW)?;
        let counts = match (inspected, outcome.rendered) {
            (false, _) => None,
            (true, true) => Some(Counts::Pending(self.view.statistics(&mut commands)?)),
            (true, false) => Some(Counts::Known(Box::new(outcome.counted))),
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
            let settings = outcome.rendered.then_some(&mut self.view.settings);
            window.present(&self.picture, &run.report, settings)?;
        }
        run.push(ticket, cpu, counts)
    }
}
