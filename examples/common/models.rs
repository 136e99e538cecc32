//! Fits users' models into an example's world.

use std::path::Path;

use glam::{Affine3A, Vec3};
use massdraw::assets::AlphaMode;
use massdraw::{Material, Model, ModelId, Scene};
use massdraw_viewer::Result;

/// Loads a model so that it stands on the origin and `measure` of its size is 1.
pub fn load_fitted(path: &Path, measure: fn(Vec3) -> f32) -> Result<Model> {
    let mut model = Model::load(path)?;
    let (least, greatest) = model.bounds().unwrap_or_default();
    let scale = measure(greatest - least).max(1e-10).recip();
    let fit = Affine3A::from_scale(Vec3::splat(scale))
        * Affine3A::from_translation(-least.midpoint(greatest).with_y(least.y));

    model.lods.iter_mut().for_each(|lod| lod.error *= scale);
    for part in model.lods.iter_mut().flat_map(|lod| &mut lod.parts).chain(&mut model.parts) {
        part.mesh = part.mesh.transformed(fit.into());
    }
    let clips = model.animation.iter_mut().flat_map(|animation| &mut animation.clips);
    for matrix in clips.flat_map(|clip| &mut clip.matrices) {
        *matrix = fit * *matrix * fit.inverse();
    }
    // Cutouts stand in for blending, since sorting millions of instances is slow.
    for material in model.materials.iter_mut().filter(|it| it.alpha == AlphaMode::Blend) {
        material.alpha = AlphaMode::Mask(0.5);
    }
    Ok(model)
}

/// Adds a model that keeps its colours and maps, and takes the custom shader of `style`.
pub fn add_styled(scene: &mut Scene, model: &Model, style: &Material) -> Result<ModelId> {
    let model = scene.add_model(model)?;
    for id in scene.materials_of(model)? {
        let styled = Material {
            shader: style.shader,
            keywords: style.keywords.clone(),
            parameters: style.parameters,
            displacement: style.displacement,
            detail_displacement: style.detail_displacement,
            ..scene.material(id)?.clone()
        };
        scene.set_material(id, styled)?;
    }
    Ok(model)
}
