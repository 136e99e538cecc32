//! Scenes of real models.

use anyhow::{Result, ensure};
use bench_shared::landscape::{GROUND, Landscape, Placed};
use bench_shared::model;
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use crate::levels::Level;
use crate::scenes::Setup;
use crate::skins::Rig;
use crate::solids;
use crate::texture::with_mips;
use crate::view::lit_view;

pub fn build(land: &Landscape, world: &mut World, setup: &Setup) -> Result<Entity> {
    let Setup { count, ref settings, ref models } = *setup;
    ensure!(models.len() == land.models.len(), "the scene needs its models, through --models");
    let all: Vec<_> = (0..count).map(|index| land.place(count, index)).collect();
    for (number, (model, &(_, scale))) in models.iter().zip(land.models).enumerate() {
        let levels = model.levels.iter().map(|it| Level::new(scale * it.error, mesh(it))).collect();
        let texture = with_mips(model.texture_size, model.mips.len() as u32, model.mips.concat());
        let own = all.iter().filter(|it| it.model == number);
        let transform = |it: &Placed| Transform {
            translation: it.position.into(),
            rotation: Quat::from_rotation_y(it.yaw),
            scale: Vec3::splat(scale),
        };
        if model.clips.is_empty() {
            solids::spawn(world, settings, levels, Some(texture), own.map(transform))?;
        } else {
            let rig = Rig::new(world, &model.clips);
            let skinned: Vec<_> =
                own.map(|it| (transform(it), rig.spawn(world, transform(it), it))).collect();
            solids::spawn(world, settings, levels, Some(texture), skinned.into_iter())?;
        }
    }
    if land.has_ground {
        let half = land.edge(count) / 2.0;
        let plane = vec![Level::new(0.0, Plane3d::new(Vec3::Y, Vec2::splat(half)).into())];
        let soil = Srgba::from(LinearRgba::from_f32_array(GROUND)).to_u8_array();
        let middle = std::iter::once(Transform::from_xyz(half, 0.0, half));
        solids::spawn(world, settings, plane, Some(with_mips([1, 1], 1, soil.into())), middle)?;
    }
    Ok(lit_view(world, settings, land.viewpoint(count)))
}

fn mesh(level: &model::Level) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_indices(Indices::U32(level.indices.clone()));
    for (attribute, values) in [
        (Mesh::ATTRIBUTE_POSITION, level.positions.clone().into()),
        (Mesh::ATTRIBUTE_NORMAL, level.normals.clone().into()),
        (Mesh::ATTRIBUTE_UV_0, level.uvs.clone().into()),
        (Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(level.joints.clone())),
        (Mesh::ATTRIBUTE_JOINT_WEIGHT, level.weights.clone().into()),
    ] {
        if !values.is_empty() {
            mesh.insert_attribute(attribute, values);
        }
    }
    mesh
}
