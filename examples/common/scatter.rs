//! Places instances by their numbers alone, so that all cores can fill a batch.

use glam::{Vec2, Vec4, vec2};
use massdraw::Color;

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

/// A square of cells, numbered row by row. Those that are left over lie at the greatest y.
#[derive(Clone, Copy)]
pub struct Grid {
    edge: usize,
}

impl Grid {
    /// The smallest that holds `count` cells, and whose edge is a multiple of `step`.
    pub fn holding(count: usize, step: usize) -> Self {
        Self { edge: ((count.max(1) as f64).sqrt().ceil() as usize).next_multiple_of(step) }
    }

    /// The number of cells along a side.
    pub fn edge(self) -> f32 {
        self.edge as f32
    }

    /// The least corner of a cell, counted from the middle of the square.
    pub fn cell(self, number: usize) -> Vec2 {
        vec2((number % self.edge) as f32, (number / self.edge) as f32) - self.edge() / 2.0
    }
}
