//! A scene and a view of it.

use std::time::Instant;

use bench_shared::SIZE;
use bench_shared::cloud::Cloud;
use massdraw::glam::Vec3;
use massdraw::{Batch, Camera, Commands, Gpu, Scene, Storage, View};

use crate::{Result, scenes};

pub struct Stage {
    pub scene: Scene,
    pub view: View,
    camera: Camera,
}

impl Stage {
    /// An empty one, whose camera would see a cloud of `count`.
    pub fn new(gpu: &Gpu, count: usize) -> Result<Self> {
        let camera = scenes::camera(Cloud::of(count).overview());
        Ok(Self { scene: Scene::new(gpu)?, view: View::new(gpu, SIZE)?, camera })
    }

    /// A cloud of cubes that has been drawn once.
    pub fn with_cubes(gpu: &Gpu, count: usize) -> Result<(Self, Batch<Vec3>)> {
        let mut stage = Self::new(gpu, count)?;
        let cubes = scenes::cubes(&mut stage.scene, Storage::Buffer, count)?[0];
        stage.draw()?;
        Ok((stage, cubes))
    }

    /// Draws a frame to its end, and returns the moment at which it was submitted.
    pub fn draw(&mut self) -> Result<Instant> {
        let mut commands = self.scene.gpu().commands()?;
        self.view.render(&mut commands, &self.scene, &self.camera)?;
        finish(commands)
    }
}

/// Runs `commands` to their end, and returns the moment at which they were submitted.
pub fn finish(commands: Commands) -> Result<Instant> {
    let (ticket, submitted) = (commands.submit()?, Instant::now());
    ticket.wait()?;
    Ok(submitted)
}
