//! Point lights and lightmaps.

use super::removal::{Asset, User};
use crate::error::within_limit;
use crate::ids::RowId;
use crate::{BatchId, Buffer, Charts, Error, Image, PointLight, Result, Scene, TextureOptions};

/// Each pixel looks at a bit for every light.
const MOST_POINT_LIGHTS: u64 = 1 << 16;

/// Light, besides [`light`](Scene::light).
impl Scene {
    /// Lights the scene with every light in `lights`, as they are when each frame runs. Write to
    /// the buffer, or let a kernel do so. They cast no shadows unless they are baked.
    pub fn set_point_lights(&mut self, lights: Option<&Buffer<PointLight>>) -> Result<()> {
        if let Some(lights) = lights {
            self.gpu.require_same(lights.gpu())?;
            lights.range().require_word_aligned()?;
            within_limit("the number of point lights", lights.len() as u64, MOST_POINT_LIGHTS)?;
        }
        self.point_lights = lights.filter(|it| !it.is_empty()).cloned();
        Ok(())
    }

    /// Lights a static batch of [`Charts::pieces`] from a [baked](Self::bake) image, in place of
    /// the sun and the point lights. It then casts and receives no other shadows.
    pub fn set_lightmap(
        &mut self,
        batch: BatchId,
        charts: &Charts,
        lightmap: &Image,
    ) -> Result<()> {
        if !self.entry(batch)?.is_static {
            return Err(Error::WrongKindOfBatch("is not static, so it cannot have a lightmap"));
        }
        charts.check(lightmap)?;
        let texture = self.add_texture(lightmap, TextureOptions::sprite())?;
        self.entry_mut(batch)?.lightmap = texture;
        self.hold(User::Lightmap(batch), Vec::new());
        self.adopt(User::Lightmap(batch), vec![Asset::Texture(texture.row())]);
        self.replan();
        Ok(())
    }
}
