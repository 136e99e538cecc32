//! The street from a lightmap, with shafts of light under its lamps.

use std::path::Path;

use glam::{Vec3, Vec4, uvec2, vec2};
use massdraw::{Billboard, Blend, Buffer, Charts, Color, Facing, Image, Material, ModelId, Piece};
use massdraw::{PointLight, Scene, Storage, TextureOptions};
use massdraw_viewer::Result;

use crate::street::{HOUSES, LAMP_HEIGHT, LAMPLIGHT, bulb};

const TEXELS_PER_METRE: f32 = 5.0;
const SHAFT_TEXELS: u32 = 128;

/// Adds `pieces` as the moon and `lamps` light them. `file` saves baking them again.
pub fn add(
    scene: &mut Scene,
    pieces: &[Piece<'_>],
    lamps: &[PointLight],
    file: Option<&Path>,
) -> Result {
    let charts = Charts::new(pieces, TEXELS_PER_METRE)?;
    let batch = scene.add_static_batch(&charts.pieces())?;
    if let Some(file) = file.filter(|file| file.exists()) {
        let fitted = scene.set_lightmap(batch, &charts, &Image::load(file)?);
        return Ok(fitted.map_err(|error| format!("{}: {error}", file.display()))?);
    }
    scene.set_point_lights(Some(&Buffer::from_slice(scene.gpu(), lamps)?))?;
    let lightmap = scene.bake(batch, &charts, |done| eprint!("\rbaking: {:3.0}%", 100.0 * done))?;
    eprintln!();
    file.map(|file| lightmap.save_png(file)).transpose()?;
    Ok(scene.set_lightmap(batch, &charts, &lightmap)?)
}

/// Each shaft is a quad that turns to the camera, and adds a picture of a cone of mist.
pub fn add_shafts(scene: &mut Scene, storage: Storage, lamps: usize) -> Result {
    let cone = Image::from_fn([SHAFT_TEXELS; 2], |x, y| {
        let uv = uvec2(x, y).as_vec2() / (SHAFT_TEXELS - 1) as f32;
        let across = (2.0 * uv.x - 1.0) / (0.07 + 0.93 * uv.y);
        let rays = 1.0 + 0.12 * (13.0 * across).sin() * (5.0 * across).cos();
        let mist = (1.0 - across * across).max(0.0).powi(2) * (1.0 - uv.y) / (1.0 + 5.0 * uv.y);
        Color::from_linear(0.7 * rays * mist * LAMPLIGHT).0
    });
    let cone = scene.add_texture(&cone, TextureOptions::default())?;
    let batch = scene.add_batch_with(storage, ModelId::QUAD, lamps.min(HOUSES), |lamp| {
        let middle = bulb(lamp) - Vec3::Y * (0.5 * LAMP_HEIGHT - 0.05);
        Billboard::new(cone, middle, vec2(5.5, LAMP_HEIGHT))
    })?;
    let mist = scene.add_material(Material::unlit(Vec4::ONE).blended(Blend::ADDITIVE))?;
    let settings = scene.batch_mut(batch)?;
    (settings.material, settings.facing) = (mist, Facing::Upright);
    Ok(())
}
