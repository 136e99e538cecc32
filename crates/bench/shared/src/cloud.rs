//! Points that are uniform in a box around the origin.

use crate::{Viewpoint, unit_point};

/// The size of the spheres that fill the screen.
pub const SPHERE_DIAMETER: f32 = 4.0;
/// Their segments around the equator.
pub const SPHERE_SEGMENTS: u32 = 64;

/// A box with 27 cubic units for each point.
#[derive(Clone, Copy)]
pub struct Cloud {
    /// The length of its edges.
    pub edge: f32,
}

impl Cloud {
    /// The cloud of `count` points.
    pub fn of(count: usize) -> Self {
        Self { edge: 3.0 * (count as f32).cbrt() }
    }

    /// Where an instance rests.
    #[inline]
    pub fn point(self, index: usize) -> [f32; 3] {
        unit_point(index).map(|share| (share - 0.5) * self.edge)
    }

    /// Sees all of it.
    pub fn overview(self) -> Viewpoint {
        self.orbit(0.0)
    }

    /// Circles it at 30 degrees a second, starting from the overview.
    pub fn orbit(self, time: f32) -> Viewpoint {
        let ((sin, cos), distance) = ((30.0 * time).to_radians().sin_cos(), 1.4 * self.edge);
        Viewpoint { eye: [distance * sin, 0.0, distance * cos], target: [0.0; 3] }
    }

    /// Is so near that it fills the screen.
    pub fn close_up(self) -> Viewpoint {
        Viewpoint { eye: [0.0, 0.0, 0.75 * self.edge], target: [0.0; 3] }
    }
}
