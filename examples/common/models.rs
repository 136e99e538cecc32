//! Fits users' models into an example's world.

use std::path::Path;

use glam::{Mat4, Vec3};
use massdraw::assets::AlphaMode;
use massdraw::{Material, Model, ModelId, Scene, TextureOptions};
use massdraw_viewer::Result;

/// Loads a model so that it stands on the origin and `measure` of its size is 1. It keeps its
/// colours and textures, and takes the rest from `style`, such as a custom shader.
pub fn load_fitted(
    scene: &mut Scene,
    path: &Path,
    measure: fn(Vec3) -> f32,
    style: &Material,
) -> Result<ModelId> {
    let model = Model::load(path)?;
    let (least, greatest) = model.bounds().unwrap_or_default();
    let fit = Mat4::from_scale(Vec3::splat(measure(greatest - least).max(1e-20).recip()))
        * Mat4::from_translation(-least.midpoint(greatest).with_y(least.y));

    let mut parts = Vec::new();
    for part in &model.parts {
        let own = &model.materials[part.material];
        let mut material =
            Material { color: own.base_color, double_sided: own.double_sided, ..style.clone() };
        // Cutouts stand in for blending, since sorting millions of instances is slow.
        material.cutoff = match own.alpha {
            AlphaMode::Opaque => None,
            AlphaMode::Mask(cutoff) => Some(cutoff),
            AlphaMode::Blend => Some(0.5),
        };
        if let Some(texture) = &own.texture {
            let options = TextureOptions { wrap: texture.wrap, ..TextureOptions::default() };
            material.texture = scene.add_texture(&model.images[texture.image], options)?;
            material.uv_transform = texture.transform;
        }
        parts.push((part.mesh.transformed(fit), scene.add_material(material)?));
    }
    Ok(scene.add_parts(&parts.iter().map(|(mesh, look)| (mesh, *look)).collect::<Vec<_>>())?)
}
