//! Clouds of white meshes under one sun.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::camera::visibility::{NoCpuCulling, VisibilityRange};
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::ecs::bundle::NoBundleEffect;
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::occlusion_culling::OcclusionCulling;
use bevy::render::view::NoIndirectDrawing;

use crate::lambert::Lambert;
use crate::measure::SIZE;
use crate::placement::{at, cloud_edge, unit_point};
use crate::settings::{Setting, Settings};

const VERTICAL_FOV: f32 = PI / 3.0;
const SPHERE_RADIUS: f32 = 2.0;

pub fn cubes(world: &mut World, settings: &Settings, count: usize) -> Entity {
    spawn_cloud(world, settings, count, Cuboid::from_length(1.0).into(), ());
    lit_view(world, settings, 1.4 * cloud_edge(count))
}

pub fn spheres(world: &mut World, settings: &Settings, count: usize) -> Entity {
    let sphere = |segments| Sphere::new(SPHERE_RADIUS).mesh().uv(segments, segments / 2);
    if settings.has(Setting::Levels) {
        let starts = [64, 48, 32, 24, 16].map(|segments| (segments, nearest_use(segments)));
        for (level, &(segments, start)) in starts.iter().enumerate() {
            let end = starts.get(level + 1).map_or(f32::MAX, |next| next.1);
            let range = VisibilityRange::abrupt(if level == 0 { 0.0 } else { start }, end);
            spawn_cloud(world, settings, count, sphere(segments), range);
        }
    } else {
        spawn_cloud(world, settings, count, sphere(64), ());
    }
    lit_view(world, settings, 0.75 * cloud_edge(count))
}

/// The distance from which a sphere's outline is within a pixel of a circle.
fn nearest_use(segments: u32) -> f32 {
    let error = SPHERE_RADIUS * (1.0 - (PI / segments as f32).cos());
    error * SIZE.y as f32 / 2.0 / (VERTICAL_FOV / 2.0).tan()
}

fn spawn_cloud(
    world: &mut World,
    settings: &Settings,
    count: usize,
    mesh: Mesh,
    extra: impl Bundle<Effect: NoBundleEffect> + Clone,
) {
    // Nothing is textured, so UVs would only be more to fetch.
    let mesh = Mesh3d(world.add_asset(mesh.with_removed_attribute(Mesh::ATTRIBUTE_UV_0)));
    let edge = cloud_edge(count);
    let instances =
        (0..count).map(|index| (at(unit_point(index) * edge), mesh.clone(), extra.clone()));
    if settings.has(Setting::Lambert) {
        let material = MeshMaterial3d::<Lambert>(world.add_asset(Lambert {}));
        spawn_meshes(world, settings, instances.map(|it| (it, material.clone())));
    } else {
        let matte = StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() };
        let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(matte));
        spawn_meshes(world, settings, instances.map(|it| (it, material.clone())));
    }
}

pub fn spawn_meshes(
    world: &mut World,
    settings: &Settings,
    instances: impl Iterator<Item: Bundle<Effect: NoBundleEffect>>,
) {
    if settings.has(Setting::GpuCulling) {
        world.spawn_batch(instances.map(|it| (it, NoCpuCulling)));
    } else {
        world.spawn_batch(instances);
    }
}

fn lit_view(world: &mut World, settings: &Settings, distance: f32) -> Entity {
    world.insert_resource(GlobalAmbientLight { brightness: 0.2, ..default() });
    world.spawn((
        DirectionalLight { illuminance: 0.8 * PI, shadow_maps_enabled: false, ..default() },
        Transform::default().looking_to(-vec3(0.4, 0.8, 0.55), Vec3::Y),
    ));
    let lens = PerspectiveProjection { fov: VERTICAL_FOV, near: 0.1, far: 1e6, ..default() };
    camera_3d(world, settings, lens.into(), Vec3::Z * distance)
}

/// A camera that looks along -z.
pub fn camera_3d(world: &mut World, settings: &Settings, lens: Projection, eye: Vec3) -> Entity {
    let mut camera = world.spawn((
        Camera3d::default(),
        lens,
        Transform::from_translation(eye),
        // Scales light by exactly 1.
        Exposure { ev100: -1.2f32.log2() },
        // There are no point lights to sort into clusters.
        ClusterConfig::Single,
    ));
    for setting in &settings.0 {
        match setting {
            Setting::GpuCulling => camera.insert(NoCpuCulling),
            Setting::Prepass => camera.insert(DepthPrepass),
            Setting::Occlusion => camera.insert((DepthPrepass, OcclusionCulling)),
            Setting::Direct => camera.insert(NoIndirectDrawing),
            _ => continue,
        };
    }
    camera.id()
}
