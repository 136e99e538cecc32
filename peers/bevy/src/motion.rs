//! Moves instances and the camera.

use bench_shared::FRAME_TIME;
use bench_shared::cloud::Cloud;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use crate::view::looking;

/// The height that an instance waves around.
#[derive(Component, Clone)]
pub struct RestHeight(f32);

/// The cloud that a camera circles.
#[derive(Component)]
pub struct Orbit(pub Cloud);

pub fn at(position: Vec3) -> (Transform, RestHeight) {
    (Transform::from_translation(position), RestHeight(position.y))
}

pub fn time_of(frame: &FrameCount) -> f32 {
    frame.0 as f32 * FRAME_TIME
}

pub fn wave(frame: Res<FrameCount>, mut instances: Query<(&mut Transform, &RestHeight)>) {
    let time = time_of(&frame);
    instances.par_iter_mut().for_each(|(mut transform, rest)| {
        transform.translation.y = rest.0 + bench_shared::wave(transform.translation.x, time);
    });
}

pub fn orbit(frame: Res<FrameCount>, cameras: Query<(&mut Transform, &Orbit)>) {
    for (mut transform, Orbit(cloud)) in cameras {
        *transform = looking(cloud.orbit(time_of(&frame)));
    }
}
