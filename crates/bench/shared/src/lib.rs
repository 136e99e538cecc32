//! What the benchmark and its peers have in common: where things are, how work is timed, and the
//! rows that report it. Vectors are arrays, since each program has its own version of glam.

pub mod cloud;
pub mod landscape;
pub mod model;
pub mod numbers;
mod process;
mod row;
pub mod sprites;
pub mod timing;
mod trial;

pub use row::Row;
pub use trial::{Case, Trial};

/// The size of every picture.
pub const SIZE: [u32; 2] = [1920, 1080];
/// By how many seconds each frame advances a scene.
pub const FRAME_TIME: f32 = 1.0 / 60.0;

/// A perspective camera with y up, which sees 60 degrees from bottom to top.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    /// Where it is.
    pub eye: [f32; 3],
    /// What it looks at.
    pub target: [f32; 3],
}

/// The random numbers of one instance, so that instances can be made in any order.
#[inline]
pub fn random_for(index: usize) -> fastrand::Rng {
    fastrand::Rng::with_seed((index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// An instance's point in the box from 0 to 1.
#[inline]
pub fn unit_point(index: usize) -> [f32; 3] {
    let mut random = random_for(index);
    [random.f32(), random.f32(), random.f32()]
}

/// How far above its rest a moving instance is. `waves.compute` has the same formula.
#[inline]
pub fn wave(x: f32, time: f32) -> f32 {
    (x / 10.0 + time).sin()
}
