//! Drawing and timing frames, with or without a window.

use std::time::{Duration, Instant};

use massdraw::draw::PassCounts;
use massdraw::gpgpu::{Ticket, Timer};
use massdraw::{Commands, Gpu, Texture};

use crate::world::World;
use crate::{Args, Result};

pub struct Frames {
    pub world: World,
    pub count: u32,
    gpu: Gpu,
    timer: Timer,
    overlay: PassCounts,
    /// The first frame builds pipelines, so these two start again after it.
    start: Instant,
    cpu: Duration,
}

impl Frames {
    pub fn new(gpu: &Gpu, world: World) -> Self {
        let (timer, overlay, cpu) = Default::default();
        Self { world, count: 0, gpu: gpu.clone(), timer, overlay, start: Instant::now(), cpu }
    }

    /// Records a frame, and hands it to `submit`.
    pub fn draw(
        &mut self,
        seconds: f32,
        submit: impl FnOnce(Commands, &Texture) -> Result<Ticket>,
    ) -> Result<Ticket> {
        if self.count == 1 {
            self.gpu.finish()?;
            (self.start, self.cpu) = (Instant::now(), Duration::ZERO);
        }
        let mut commands = self.gpu.commands()?;
        // This reads earlier timestamps, for which lavapipe waits until it is idle.
        self.timer.start(&mut commands)?;
        let began = Instant::now();
        self.overlay = self.world.record(&mut commands, seconds)?;
        self.timer.lap(&mut commands, "frame")?;
        self.cpu += began.elapsed();
        self.count += 1;
        submit(commands, self.world.view.picture())
    }

    /// Saves the last frame's picture and numbers, where the flags name files for them.
    pub fn save(&mut self, args: &Args) -> Result {
        let mut commands = self.gpu.commands()?;
        let statistics = self.world.view.statistics(&mut commands)?;
        commands.submit()?;
        let (drawn, timed) = (statistics.wait()?, self.count.max(2) - 1);
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let json = serde_json::json!({
            "device": self.gpu.adapter().name,
            "frames": self.count,
            "instances": drawn.instances,
            "visible": drawn.visible,
            "triangles": drawn.triangles,
            "draw_calls": drawn.draw_calls + self.overlay.draw_calls,
            "pipeline_binds": drawn.pipeline_binds + self.overlay.pipeline_binds,
            "frame_ms": milliseconds(self.start.elapsed() / timed),
            "cpu_ms": milliseconds(self.cpu / timed),
            "gpu_ms": milliseconds(self.timer.latest()?.iter().map(|lap| lap.time).sum()),
        });
        if let Some(path) = &args.png {
            self.world.view.read()?.save_png(path)?;
        }
        let Some(path) = &args.json else { return Ok(()) };
        std::fs::write(path, format!("{json:#}\n"))
            .map_err(|error| format!("{}: {error}", path.display()).into())
    }
}
