//! Places instances by their numbers alone, so that all cores can fill a batch.

use glam::{Vec2, Vec4, uvec2};
use massdraw::Color;

/// The cells along a patch. Its 256 instances are culled together, as one cluster.
const PATCH: u32 = 16;

/// Four numbers in [0, 1), which depend on the arguments alone.
pub fn random(number: usize, stream: u32) -> Vec4 {
    let seed = fastrand::Rng::with_seed((u64::from(stream) << 32) ^ number as u64).u64(..);
    let mut random = fastrand::Rng::with_seed(seed);
    Vec4::from_array([(); 4].map(|()| random.f32()))
}

/// A smooth field in [0, 1), with hills about a unit apart.
pub fn noise(at: Vec2) -> f32 {
    let (cell, blend) = (at.floor().as_ivec2(), at.fract_gl().map(|t| t * t * (3.0 - 2.0 * t)));
    let corner = |x: i32, y: i32| random((cell.x + x) as u32 as usize, (cell.y + y) as u32).x;
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * blend.x;
    row(0) + (row(1) - row(0)) * blend.y
}

/// The colour at `share` of the way along evenly spaced sRGB `stops`.
pub fn gradient(stops: &[[u8; 3]], share: f32) -> Color {
    let along = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    let [from, to] = [along.floor(), along.ceil()].map(|stop| stops[stop as usize].map(f32::from));
    let [red, green, blue] = [0, 1, 2].map(|i| (from[i] + (to[i] - from[i]) * along.fract()) as u8);
    Color::rgb(red, green, blue)
}

/// A square of cells, numbered patch by patch, so that instances which are near in a batch are
/// near in the world. Cells that are left over lie at the greatest y.
#[derive(Clone, Copy)]
pub struct Grid {
    patches: u32,
}

impl Grid {
    pub fn holding(count: usize) -> Self {
        Self { patches: ((count as f64).sqrt() / f64::from(PATCH)).ceil().max(1.0) as u32 }
    }

    /// The number of cells along a side.
    pub fn edge(self) -> f32 {
        (self.patches * PATCH) as f32
    }

    /// The least corner of a cell, counted from the middle of the square.
    pub fn cell(self, number: usize) -> Vec2 {
        let (patch, within) = (number as u32 / PATCH.pow(2), number as u32 % PATCH.pow(2));
        let patch = uvec2(patch % self.patches, patch / self.patches);
        (patch * PATCH + uvec2(within % PATCH, within / PATCH)).as_vec2() - self.edge() / 2.0
    }
}
