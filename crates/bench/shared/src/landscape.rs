//! Real models on a square of level land, which is seen from above one corner.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::{Viewpoint, random_for};

/// The linear colour of the ground.
pub const GROUND: [f32; 4] = [0.16, 0.2, 0.08, 1.0];

/// A scene of real models.
pub struct Landscape {
    /// Its name on the command line.
    pub name: &'static str,
    /// Each model's file within the folder that `MASSDRAW_MODELS` names, and its scale.
    pub models: &'static [(&'static str, f32)],
    /// Whether a plane lies under the models.
    pub has_ground: bool,
    /// The edge of the plot that each instance has.
    spacing: f32,
    /// How far an instance may be from the middle of its plot, in plots.
    scatter: f32,
    /// The model and the yaw of the instance on a plot.
    choose: fn([usize; 2], &mut fastrand::Rng) -> (usize, f32),
}

/// One instance.
pub struct Placed {
    /// An index into [`Landscape::models`].
    pub model: usize,
    /// Where the model's origin is.
    pub position: [f32; 3],
    /// Its turn around y, in radians.
    pub yaw: f32,
    /// Which of its first three clips an animated model plays.
    pub clip: u32,
    /// How many seconds into the clip it starts.
    pub start: f32,
}

/// Trees, with some rocks and plants.
pub const FOREST: Landscape = Landscape {
    name: "forest",
    models: &[
        ("KenneyTree/tree.glb", 1.5),
        ("KayKitTree/tree_single_A.gltf", 3.0),
        ("KenneyRocks/rocks.glb", 1.0),
        ("KayKitWaterplant/waterplant_A.gltf", 4.0),
    ],
    has_ground: true,
    spacing: 2.0,
    scatter: 1.0,
    choose: |_, random| ([0, 0, 0, 1, 1, 1, 2, 3][random.usize(..8)], TAU * random.f32()),
};

/// Blocks of houses and parks between roads.
pub const CITY: Landscape = Landscape {
    name: "city",
    models: &[
        ("KenneyCity/building-small-a.glb", 1.0),
        ("KenneyCity/building-small-c.glb", 1.0),
        ("KenneyCity/grass-trees.glb", 1.0),
        ("KenneyCity/road-straight-lightposts.glb", 1.0),
    ],
    has_ground: false,
    spacing: 1.0,
    scatter: 0.0,
    choose: |[x, z], random| match (x % 5, z % 5) {
        (0, _) => (3, 0.0),
        (_, 0) => (3, FRAC_PI_2),
        _ => ([0, 0, 1, 1, 2][random.usize(..5)], FRAC_PI_2 * f32::from(random.u8(..4))),
    },
};

/// Skinned foxes, each at its own time of its own clip.
pub const CROWD: Landscape = Landscape {
    name: "crowd",
    models: &[("Fox/Fox.glb", 0.01)],
    has_ground: true,
    spacing: 1.5,
    scatter: 0.4,
    choose: |_, random| (0, TAU * random.f32()),
};

impl Landscape {
    /// The landscape of that name, if there is one.
    pub fn named(name: &str) -> Option<&'static Self> {
        [&FOREST, &CITY, &CROWD].into_iter().find(|it| it.name == name)
    }

    /// The edge of the land, which runs along x and z from the origin.
    pub fn edge(&self, count: usize) -> f32 {
        self.spacing * plots_in_a_row(count) as f32
    }

    /// One of `count` instances.
    pub fn place(&self, count: usize, index: usize) -> Placed {
        let (mut random, row) = (random_for(index), plots_in_a_row(count));
        let plot = [index % row, index / row];
        let (model, yaw) = (self.choose)(plot, &mut random);
        let [x, z] =
            plot.map(|it| self.spacing * (it as f32 + 0.5 + self.scatter * (random.f32() - 0.5)));
        Placed {
            model,
            position: [x, 0.0, z],
            yaw,
            clip: random.u32(..3),
            start: 4.0 * random.f32(),
        }
    }

    /// Looks along the diagonal, so that nearly all is in view, from large to a pixel or two.
    pub fn viewpoint(&self, count: usize) -> Viewpoint {
        let height = 3.0 * self.spacing + 0.02 * self.edge(count);
        Viewpoint { eye: [0.0, height, 0.0], target: [1.8 * height, 0.0, 1.8 * height] }
    }
}

fn plots_in_a_row(count: usize) -> usize {
    count.saturating_sub(1).isqrt() + 1
}
