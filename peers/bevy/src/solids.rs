//! Spawns instances of a lit mesh in the way that the settings ask for.

use anyhow::Result;
use bevy::camera::visibility::{NoCpuCulling, VisibilityRange};
use bevy::ecs::bundle::NoBundleEffect;
use bevy::pbr::experimental::meshlet::{
    MESHLET_DEFAULT_VERTEX_POSITION_QUANTIZATION_FACTOR as PRECISION, MeshletMesh, MeshletMesh3d,
};
use bevy::prelude::*;

use crate::lambert::Lambert;
use crate::levels::{Level, Levels};
use crate::settings::{Setting, Settings};

/// What places an instance, which must be known before the mesh and the material are.
pub trait Instances: Iterator<Item: Bundle<Effect: NoBundleEffect>> + Clone {}
impl<T: Iterator<Item: Bundle<Effect: NoBundleEffect>> + Clone> Instances for T {}

/// `levels` starts with the full mesh.
pub fn spawn(
    world: &mut World,
    settings: &Settings,
    levels: Vec<Level<Mesh>>,
    texture: Option<Image>,
    instances: impl Instances,
) -> Result<()> {
    let texture = texture.map(|image| world.add_asset(image));
    if settings.has(Setting::Lambert) {
        let material = MeshMaterial3d::<Lambert>(world.add_asset(Lambert { texture }));
        with_meshes(world, settings, levels, instances.map(|it| (it, material.clone())))
    } else {
        let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(StandardMaterial {
            base_color_texture: texture,
            perceptual_roughness: 1.0,
            reflectance: 0.0,
            ..default()
        }));
        with_meshes(world, settings, levels, instances.map(|it| (it, material.clone())))
    }
}

fn with_meshes(
    world: &mut World,
    settings: &Settings,
    levels: Vec<Level<Mesh>>,
    instances: impl Instances,
) -> Result<()> {
    if settings.has(Setting::Meshlets) {
        let mesh =
            MeshletMesh3d(world.add_asset(MeshletMesh::from_mesh(&levels[0].mesh, PRECISION)?));
        world.spawn_batch(instances.map(|it| (it, mesh.clone())));
        return Ok(());
    }
    let add = |Level { from, mesh }| Level { from, mesh: Mesh3d(world.add_asset(mesh)) };
    let levels = Levels(levels.into_iter().map(add).collect());
    let full = &levels.0[0].mesh;
    if settings.has(Setting::Levels) {
        for (index, Level { from, mesh }) in levels.0.iter().enumerate() {
            let to = levels.0.get(index + 1).map_or(f32::MAX, |next| next.from);
            let range = VisibilityRange::abrupt(*from, to);
            spawn_meshes(
                world,
                settings,
                instances.clone().map(|it| (it, mesh.clone(), range.clone())),
            );
        }
    } else if settings.has(Setting::SwapLevels) {
        spawn_meshes(world, settings, instances.map(|it| (it, full.clone(), levels.clone())));
    } else {
        spawn_meshes(world, settings, instances.map(|it| (it, full.clone())));
    }
    Ok(())
}

pub fn spawn_meshes(world: &mut World, settings: &Settings, instances: impl Instances) {
    if settings.has(Setting::GpuCulling) {
        world.spawn_batch(instances.map(|it| (it, NoCpuCulling)));
    } else {
        world.spawn_batch(instances);
    }
}
