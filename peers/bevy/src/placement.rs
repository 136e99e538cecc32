//! Where instances are and how they move, with the same numbers as `crates/bench/src/scenes.rs`.

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

/// The edge of the box that holds a cloud.
pub fn cloud_edge(count: usize) -> f32 {
    3.0 * (count as f32).cbrt()
}

/// A point in the box of edge 1 around the origin.
pub fn unit_point(index: usize) -> Vec3 {
    let mut random = fastrand::Rng::with_seed((index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    vec3(random.f32(), random.f32(), random.f32()) - 0.5
}

/// The height that an instance waves around.
#[derive(Component)]
pub struct RestHeight(f32);

pub fn at(position: Vec3) -> (Transform, RestHeight) {
    (Transform::from_translation(position), RestHeight(position.y))
}

pub fn wave(frame: Res<FrameCount>, mut instances: Query<(&mut Transform, &RestHeight)>) {
    let time = frame.0 as f32 / 60.0;
    instances.par_iter_mut().for_each(|(mut transform, rest)| {
        transform.translation.y = rest.0 + (transform.translation.x / 10.0 + time).sin();
    });
}
