//! Cameras and light.

use std::f32::consts::PI;

use bench_shared::{SIZE, Viewpoint};
use bevy::camera::Exposure;
use bevy::camera::visibility::NoCpuCulling;
use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::occlusion_culling::OcclusionCulling;
use bevy::render::view::NoIndirectDrawing;

use crate::settings::{Setting, Settings};

const VERTICAL_FOV: f32 = PI / 3.0;

/// The distance from which `length` spans at most a pixel.
pub fn distance_of_a_pixel(length: f32) -> f32 {
    length * SIZE[1] as f32 / 2.0 / (VERTICAL_FOV / 2.0).tan()
}

pub fn looking(viewpoint: Viewpoint) -> Transform {
    Transform::from_translation(viewpoint.eye.into()).looking_at(viewpoint.target.into(), Vec3::Y)
}

/// Adds massdraw's default light, and returns a camera.
pub fn lit_view(world: &mut World, settings: &Settings, viewpoint: Viewpoint) -> Entity {
    world.insert_resource(GlobalAmbientLight { brightness: 0.2, ..default() });
    world.spawn((
        DirectionalLight { illuminance: 0.8 * PI, shadow_maps_enabled: false, ..default() },
        Transform::default().looking_to(-vec3(0.4, 0.8, 0.55), Vec3::Y),
    ));
    let lens = PerspectiveProjection { fov: VERTICAL_FOV, near: 0.1, far: 1e6, ..default() };
    camera_3d(world, settings, lens.into(), looking(viewpoint))
}

pub fn camera_3d(
    world: &mut World,
    settings: &Settings,
    lens: Projection,
    place: Transform,
) -> Entity {
    let mut camera = world.spawn((
        Camera3d::default(),
        lens,
        place,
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
