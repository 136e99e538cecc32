//! Clouds of white meshes under one sun.

use std::f32::consts::PI;

use anyhow::Result;
use bench_shared::cloud::{Cloud, SPHERE_DIAMETER, SPHERE_SEGMENTS};
use bevy::prelude::*;

use crate::levels::Level;
use crate::motion::{Orbit, at};
use crate::scenes::Setup;
use crate::settings::Setting;
use crate::solids;
use crate::view::lit_view;

pub fn cubes(world: &mut World, setup: &Setup) -> Result<Entity> {
    let cloud = spawn(world, setup, vec![Level::new(0.0, Cuboid::from_length(1.0).into())])?;
    Ok(lit_view(world, &setup.settings, cloud.overview()))
}

pub fn orbited_cubes(world: &mut World, setup: &Setup) -> Result<Entity> {
    let camera = cubes(world, setup)?;
    Ok(world.entity_mut(camera).insert(Orbit(Cloud::of(setup.count))).id())
}

pub fn spheres(world: &mut World, setup: &Setup) -> Result<Entity> {
    let radius = SPHERE_DIAMETER / 2.0;
    let level = |segments: u32| {
        let from_circle = radius * (1.0 - (PI / segments as f32).cos());
        let error = if segments == SPHERE_SEGMENTS { 0.0 } else { from_circle };
        Level::new(error, Sphere::new(radius).mesh().uv(segments, segments / 2))
    };
    let cloud = spawn(world, setup, [SPHERE_SEGMENTS, 48, 32, 24, 16].map(level).into())?;
    Ok(lit_view(world, &setup.settings, cloud.close_up()))
}

fn spawn(world: &mut World, setup: &Setup, mut levels: Vec<Level<Mesh>>) -> Result<Cloud> {
    // Nothing is textured, so UVs would only be more to fetch. Meshlets must have them.
    if !setup.settings.has(Setting::Meshlets) {
        levels.iter_mut().for_each(|level| drop(level.mesh.remove_attribute(Mesh::ATTRIBUTE_UV_0)));
    }
    let cloud = Cloud::of(setup.count);
    let instances = (0..setup.count).map(|index| at(cloud.point(index).into()));
    solids::spawn(world, &setup.settings, levels, None, instances)?;
    Ok(cloud)
}
