//! Masses of flat things.

use bench_shared::sprites::{self, CELL_TEXELS, CELLS, LAYERS, PIXELS};
use massdraw::glam::{Vec2, vec4};
use massdraw::{Blend, Camera, Facing, Image, Material, ModelId, Order, Scene, Sprite};
use massdraw::{Storage, TextureOptions};

use super::waves::waves;
use super::{Script, clouds};
use crate::Result;

pub fn discs(
    scene: &mut Scene,
    storage: Storage,
    count: usize,
    material: Material,
) -> Result<Script> {
    let mut cells = Vec::new();
    for cell in 0..CELLS {
        let disc = Image::from_fn([CELL_TEXELS; 2], |x, y| sprites::texel(cell, x, y));
        cells.push(scene.add_texture(&disc, TextureOptions::sprite())?);
    }
    let batch = scene.add_batch_with(storage, ModelId::QUAD, count, |index| {
        let (cell, position) = (cells[sprites::cell(index)], sprites::position(index).into());
        Sprite {
            layer: (index % LAYERS) as i32,
            ..Sprite::new(cell, position, Vec2::splat(PIXELS))
        }
    })?;
    let material = scene.add_material(material)?;
    let settings = scene.batch_mut(batch)?;
    (settings.material, settings.order) = (material, Order::ByKey);
    Ok(Script::moving(Camera::pixels(), waves(scene, storage, &[batch])?))
}

pub fn additive_points(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let glow = Material::unlit(vec4(1.0, 0.5, 0.2, 0.02)).blended(Blend::ADDITIVE);
    let material = scene.add_material(glow)?;
    let batches = clouds::fill(scene, storage, ModelId::QUAD, count)?;
    for &batch in &batches {
        let settings = scene.batch_mut(batch)?;
        (settings.material, settings.facing) = (material, Facing::Point(1.0));
    }
    Ok(Script::moving(clouds::overview(count), waves(scene, storage, &batches)?))
}
