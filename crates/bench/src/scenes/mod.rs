//! The scenes that are drawn. They use only what users can call.

pub mod bare;
mod clouds;
pub mod landscapes;
mod sprites;
mod waves;

use bench_shared::Viewpoint;
use bench_shared::landscape::{CITY, CROWD, FOREST};
use massdraw::{Blend, Camera, Commands, Material, Scene, Storage};

use crate::Result;
use crate::catalogue::{Benchmark, MILLION, Work};

pub const ALL: &[Benchmark] = &[
    scene("cloud", &[1 << 14, 1 << 20, 1000 * MILLION], clouds::still),
    scene("cloud-orbit", &[1 << 20, 1000 * MILLION], clouds::orbited),
    scene("cloud-moving", &[1 << 14, 1 << 20, 1 << 24, 100 * MILLION], clouds::moving),
    scene("cloud-cpu", &[MILLION], clouds::moved_by_the_cpu),
    scene("edits", &[16_000, 16 * MILLION], clouds::scattered_edits),
    scene("out-of-view", &[MILLION, 10 * MILLION], clouds::mostly_out_of_view),
    scene("unhidden", &[1 << 18], clouds::nothing_hidden),
    scene("variety", &[MILLION], clouds::thousand_meshes_and_materials),
    scene("large", &[1000], clouds::large_meshes),
    scene("model", &[MILLION], clouds::real_model),
    scene("forest", &[MILLION], |it, storage, count| {
        landscapes::build(&FOREST, it, storage, count)
    }),
    scene("city", &[MILLION], |it, storage, count| landscapes::build(&CITY, it, storage, count)),
    scene("crowd", &[100_000], |it, storage, count| landscapes::build(&CROWD, it, storage, count)),
    scene("sprites", &[MILLION], |it, storage, count| {
        sprites::discs(it, storage, count, Material::sprite())
    }),
    scene("sprites-blended", &[MILLION], |it, storage, count| {
        sprites::discs(it, storage, count, Material::sprite().blended(Blend::ALPHA))
    }),
    scene("lights", &[MILLION], clouds::thousand_lights),
    scene("points", &[20 * MILLION], sprites::additive_points),
];

const fn scene(
    name: &'static str,
    counts: &'static [usize],
    build: fn(&mut Scene, Storage, usize) -> Result<Script>,
) -> Benchmark {
    Benchmark { name, counts, work: Work::Frames(build) }
}

type Update = Box<dyn FnMut(&mut Commands, &mut Scene) -> Result>;

/// How a scene is seen at each time, and what happens in each frame.
pub struct Script {
    pub camera: Box<dyn Fn(f32) -> Camera>,
    pub update: Update,
}

impl Script {
    /// Nothing moves.
    fn still(camera: Camera) -> Self {
        Self::moving(camera, Box::new(|_, _| Ok(())))
    }

    /// All but the camera may move.
    fn moving(camera: Camera, update: Update) -> Self {
        Self { camera: Box::new(move |_| camera), update }
    }
}

pub fn camera(viewpoint: Viewpoint) -> Camera {
    Camera::perspective(viewpoint.eye.into(), viewpoint.target.into())
}

pub use clouds::cubes;
