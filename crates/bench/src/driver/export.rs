//! Puts a landscape's models into the form in which a peer takes them.

use bench_shared::landscape::Landscape;
use bench_shared::model::{Clip, Level, Model as Exported};
use massdraw::assets::{Animation, MaterialData, Part};
use massdraw::glam::{Affine2, Vec2, vec2};
use massdraw::{Color, Image, Model};

use crate::Result;
use crate::scenes::landscapes;

pub fn models(land: &Landscape) -> Result<Vec<Exported>> {
    let export =
        |file| export(landscapes::load(file)?).ok_or(format!("{file} mixes textures").into());
    land.models.iter().map(|(file, _)| export(file)).collect()
}

/// `None` unless the model has only plain colours, or only one material.
fn export(mut model: Model) -> Option<Exported> {
    model.optimise();
    model.generate_lods();
    let (texture, to_uv) = match &model.materials[..] {
        [MaterialData { texture: Some(texture), .. }] => {
            (model.images[texture.image].clone(), vec![texture.transform])
        }
        plain if plain.iter().all(|it| it.texture.is_none()) => palette(plain),
        _ => return None,
    };
    let coarser = model.lods.iter().map(|lod| (lod.error, &lod.parts));
    let levels = [(0.0, &model.parts)].into_iter().chain(coarser);
    Some(Exported {
        levels: levels.map(|(error, parts)| merge(error, parts, &to_uv)).collect(),
        texture_size: texture.size(),
        mips: texture.mip_chain().iter().map(|level| level.texels().to_vec()).collect(),
        clips: model.animation.as_ref().map(clips).unwrap_or_default(),
    })
}

/// A texel for each material, and the transforms that take every UV to it.
fn palette(materials: &[MaterialData]) -> (Image, Vec<Affine2>) {
    let texel = |x, _| Color::from_linear(materials[x as usize].base_color.truncate()).0;
    let to_texel = |x| {
        let middle = vec2((x as f32 + 0.5) / materials.len() as f32, 0.5);
        Affine2::from_scale_angle_translation(Vec2::ZERO, 0.0, middle)
    };
    (
        Image::from_fn([materials.len() as u32, 1], texel),
        (0..materials.len()).map(to_texel).collect(),
    )
}

fn merge(error: f32, parts: &[Part], to_uv: &[Affine2]) -> Level {
    let mut level = Level { error, ..Level::default() };
    for Part { mesh, material } in parts {
        let first = level.positions.len() as u32;
        let uv = |vertex| mesh.uvs.get(vertex).copied().unwrap_or_default();
        let uv = |vertex| to_uv[*material].transform_point2(uv(vertex)).to_array();
        level.indices.extend(mesh.indices.iter().map(|index| first + index));
        level.positions.extend(mesh.positions.iter().map(|it| it.to_array()));
        level.normals.extend(mesh.normals.iter().map(|it| it.to_array()));
        level.uvs.extend((0..mesh.positions.len()).map(uv));
        level.joints.extend(&mesh.joints);
        level.weights.extend(mesh.weights.iter().map(|it| it.to_array()));
    }
    level
}

fn clips(animation: &Animation) -> Vec<Clip> {
    let clip = |clip: &massdraw::assets::Clip| Clip {
        duration: clip.duration,
        frames: (clip.matrices.chunks(animation.joints as usize))
            .map(|pose| pose.iter().map(|it| it.to_cols_array()).collect())
            .collect(),
    };
    animation.clips.iter().map(clip).collect()
}
