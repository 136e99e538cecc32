//! Levels of detail, within the one pixel of error that massdraw allows by default.

use std::sync::Arc;

use bevy::prelude::*;

use crate::view::distance_of_a_pixel;

pub struct Level<M> {
    /// The least distance at which it is drawn.
    pub from: f32,
    pub mesh: M,
}

impl Level<Mesh> {
    /// `error` is in the world's units.
    pub fn new(error: f32, mesh: Mesh) -> Self {
        Self { from: distance_of_a_pixel(error), mesh }
    }
}

/// The meshes that [`swap`] chooses among, the finest first.
#[derive(Component, Clone)]
pub struct Levels(pub Arc<[Level<Mesh3d>]>);

pub fn swap(
    camera: Single<&Transform, With<Camera>>,
    mut instances: Query<(&Transform, &Levels, &mut Mesh3d)>,
) {
    instances.par_iter_mut().for_each(|(transform, levels, mut mesh)| {
        let distance = transform.translation.distance(camera.translation);
        let wanted = levels.0.iter().rfind(|level| level.from <= distance);
        if let Some(level) = wanted.filter(|level| level.mesh != *mesh) {
            *mesh = level.mesh.clone();
        }
    });
}
