use std::time::{Duration, Instant};

use massdraw::{Camera, Commands, Scene, Statistics, Texture, View};
use massdraw_device::Timer;

use crate::Result;
use crate::meter::{IDLE, UPDATE};

/// One frame of an example: record its kernels into `commands`, then [`draw`](Self::draw) a scene
/// or [`show`](Self::show) a texture.
pub struct Frame<'a> {
    /// The frame's work, which the viewer submits.
    pub commands: &'a mut Commands,
    /// The view that `draw` renders with, at the frame's size.
    pub view: &'a mut View,
    /// The camera that `draw` looks through: the orbit's, unless the example replaces it.
    pub camera: Camera,
    /// The number of frames before this one.
    pub number: u64,
    /// The seconds since the first frame. Headless, they follow from `number`.
    pub time: f32,
    /// The seconds since the frame before.
    pub delta: f32,
    pub(crate) timer: &'a mut Timer,
    pub(crate) outcome: Outcome,
}

/// What an example did with a frame.
#[derive(Default)]
pub(crate) struct Outcome {
    /// When the example went from updating to drawing.
    pub updated: Option<Instant>,
    pub waited: Duration,
    /// Whether the view rendered a scene, and so has statistics.
    pub rendered: bool,
    /// What the example counted for drawing of its own.
    pub counted: Statistics,
    /// What to show in place of the view's picture.
    pub picture: Option<Texture>,
}

impl Frame<'_> {
    /// The width and height of the picture, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.view.size()
    }

    /// Draws a scene. All that the example did before counts as its update.
    pub fn draw(&mut self, scene: &Scene) -> Result {
        self.end_update()?;
        self.outcome.rendered = true;
        Ok(self.view.render(self.commands, scene, &self.camera)?)
    }

    /// Draws into the view's picture without a scene. `record` returns what it drew.
    pub fn draw_with(
        &mut self,
        record: impl FnOnce(&mut Commands, &Texture) -> Result<Statistics>,
    ) -> Result {
        self.end_update()?;
        self.outcome.counted = record(self.commands, self.view.picture())?;
        Ok(())
    }

    /// Shows a texture of any size in place of the view's picture.
    ///
    /// Its values are taken as linear unless its format is sRGB, and a PNG has the texture's size.
    pub fn show(&mut self, picture: &Texture) -> Result {
        self.outcome.picture = Some(picture.clone());
        self.end_update()
    }

    /// Submits the commands so far and waits for them, as an update must that reads results back.
    /// The wait is left out of the CPU time.
    pub fn stall(&mut self) -> Result {
        self.timer.lap(self.commands, UPDATE)?;
        let rest = self.commands.gpu().commands()?;
        let ticket = std::mem::replace(self.commands, rest).submit()?;
        let start = Instant::now();
        ticket.wait()?;
        self.outcome.waited += start.elapsed();
        Ok(self.timer.lap(self.commands, IDLE)?)
    }

    fn end_update(&mut self) -> Result {
        if self.outcome.updated.is_none() {
            self.outcome.updated = Some(Instant::now());
            self.timer.lap(self.commands, UPDATE)?;
        }
        Ok(())
    }
}
