//! Pictures of the target, which show that Bevy did the work.

use std::path::Path;
use std::sync::mpsc::Sender;

use anyhow::Result;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

pub struct Picture {
    /// The number of its frame.
    pub frame: u32,
    image: Image,
}

impl Picture {
    /// Asks for the next frame, which arrives some frames later.
    pub fn request(world: &mut World, target: &Handle<Image>, sender: Sender<Self>) {
        let frame = world.resource::<FrameCount>().0 + 1;
        world.spawn(Screenshot::image(target.clone())).observe(
            move |shot: On<ScreenshotCaptured>| {
                // Nobody listens once an earlier picture has served.
                sender.send(Self { frame, image: shot.image.clone() }).ok();
            },
        );
    }

    /// The share of pixels that are not black.
    pub fn covered(&self) -> f64 {
        let (pixels, _) = self.image.data.as_deref().unwrap_or_default().as_chunks::<4>();
        let drawn = pixels.iter().filter(|pixel| pixel[..3] != [0; 3]).count();
        drawn as f64 / pixels.len() as f64
    }

    pub fn save(self, path: &Path) -> Result<()> {
        Ok(self.image.try_into_dynamic()?.to_rgb8().save(path)?)
    }
}
