//! The light of the outdoor examples.

use glam::{Vec3, vec3};
use massdraw::{Fog, Light, Sky};

/// A clear afternoon, whose haze hides most of what is `visibility` metres away.
pub fn afternoon(to_sun: Vec3, visibility: f32) -> Light {
    let horizon = vec3(0.58, 0.72, 0.88);
    Light {
        to_sun,
        sun: vec3(2.0, 1.6, 1.05),
        ambient: Vec3::ZERO,
        sky: Some(Sky { zenith: vec3(0.05, 0.2, 0.56), horizon, ground: 0.4 * horizon }),
        fog: Some(Fog { color: horizon, distance: visibility }),
        ..Light::default()
    }
}
