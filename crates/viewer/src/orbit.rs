use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3};
use massdraw::Camera;

const RADIANS_PER_PIXEL: f32 = 0.005;
/// What one notch of the wheel multiplies the distance by.
const ZOOM_PER_NOTCH: f32 = 0.9;
/// Short of straight up and down, where the picture would flip.
const STEEPEST: f32 = FRAC_PI_2 - 0.01;

/// A camera that circles a point. In a window, dragging turns it and the wheel zooms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    /// The point that it looks at.
    pub target: Vec3,
    /// How far it is from there.
    pub distance: f32,
    /// Its angle around the y axis, from +z towards +x, in radians.
    pub yaw: f32,
    /// Its angle above the target, in radians.
    pub pitch: f32,
}

impl Orbit {
    /// Starts at `eye`, and looks at `target`.
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        let away = eye - target;
        let (yaw, pitch) = (away.x.atan2(away.z), away.y.atan2(away.x.hypot(away.z)));
        Self { target, distance: away.length(), yaw, pitch }
    }

    /// Where the camera is.
    pub fn eye(&self) -> Vec3 {
        let turn = Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch);
        self.target + turn * Vec3::Z * self.distance
    }

    /// The perspective camera at that place.
    pub fn camera(&self) -> Camera {
        Camera::perspective(self.eye(), self.target)
    }

    pub(crate) fn drag(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * RADIANS_PER_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_PER_PIXEL).clamp(-STEEPEST, STEEPEST);
    }

    pub(crate) fn zoom(&mut self, notches: f32) {
        self.distance = (self.distance * ZOOM_PER_NOTCH.powf(notches)).clamp(1e-2, 1e7);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_starts_at_the_eye_and_keeps_its_distance_when_dragged() {
        let (eye, target) = (Vec3::new(-3.0, 5.0, -2.0), Vec3::new(1.0, 2.0, 3.0));
        let mut orbit = Orbit::new(eye, target);
        assert!(orbit.eye().abs_diff_eq(eye, 1e-5));

        orbit.drag(Vec2::new(300.0, 1e6));
        assert!((orbit.eye().distance(target) - eye.distance(target)).abs() < 1e-5);
        assert!(orbit.pitch < FRAC_PI_2 && orbit.eye().y > eye.y);

        orbit.zoom(1.0);
        assert!(orbit.distance < eye.distance(target));
    }
}
