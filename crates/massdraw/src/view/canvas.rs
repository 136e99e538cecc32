//! Drawing at another size than the picture's, or with several samples.

use super::recorder::Recorder;
use super::{extent, new_picture};
use crate::error::{require, within_limit};
use crate::programs::BuiltIn;
use crate::table::Growing;
use crate::{Gpu, Result, Samples, Texture, ViewSettings};

/// The compute rasteriser's fixed-point edges have room for this many pixels each way.
const LARGEST_EDGE: u32 = 16384;

pub(super) struct Canvas {
    /// What each sample is drawn into, unless it can go straight into the picture.
    pub texture: Option<Texture>,
    /// Per pixel of the picture, the samples so far.
    sums: Growing<[u32; 2]>,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { texture: None, sums: Growing::new(gpu)? })
    }

    pub fn bytes(&self) -> u64 {
        4 * self.texture.as_ref().map_or(0, Texture::texel_count) + self.sums.bytes()
    }

    /// Gets ready for a frame of `picture`, and returns the size to draw at.
    pub fn fit(&mut self, picture: &Texture, settings: &ViewSettings) -> Result<[u32; 2]> {
        let scale = settings.render_scale;
        require((0.125..=4.0).contains(&scale), "a render scale must be from 1/8 to 4")?;
        let size = extent(picture).map(|pixels| ((pixels as f32 * scale).round() as u32).max(1));
        within_limit(
            "the size that is drawn at",
            size[0].max(size[1]).into(),
            LARGEST_EDGE.into(),
        )?;
        self.texture = match self.texture.take() {
            _ if size == extent(picture) && settings.samples == Samples::One => None,
            Some(texture) if extent(&texture) == size => Some(texture),
            _ => Some(new_picture(picture.gpu(), size)?),
        };
        Ok(size)
    }

    /// Adds what was just drawn as sample `pass` of `passes`. The last replaces the picture, or goes `over` it.
    pub fn resolve(
        &mut self,
        recorder: &mut Recorder<'_>,
        picture: &Texture,
        [pass, passes]: [u32; 2],
        over: bool,
    ) -> Result<()> {
        let Some(texture) = &self.texture else { return Ok(()) };
        let summed = if passes > 1 { picture.texel_count() as usize } else { 0 };
        let sums = self.sums.scratch_address(recorder.commands, summed)?;
        recorder.scene.set_target(picture);
        let kernel = recorder.scene.kernel(BuiltIn::Resolve)?;
        kernel.bindings.bind("canvas", texture)?.set("sums", sums)?;
        kernel.bindings.set("pass", pass)?.set("passes", passes)?.set("over", over)?;
        kernel.run_2d(recorder.commands, extent(picture))?;
        recorder.lap("resolve")
    }
}
