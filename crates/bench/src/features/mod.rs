//! Everything else that users wait for, through the calls that they make: small, and at about ten
//! times the usual size.

mod assets;
mod compiling;
mod editing;
mod queries;
mod stage;

use massdraw::Gpu;

use crate::Result;
use crate::catalogue::{Benchmark, MILLION, Round, Work};

const SCENE_SIZES: &[usize] = &[100_000, 10 * MILLION];

pub const ALL: &[Benchmark] = &[
    feature("load-obj", &[10_000, MILLION], assets::load_obj),
    feature("load-gltf", &[10_000, MILLION], assets::load_gltf),
    feature("lods", &[3000, 300_000], assets::generate_lods),
    feature("add-meshes", &[10, 1000], assets::add_meshes),
    feature("atlas", &[100, 10_000], assets::pack_atlas),
    feature("add-texture", &[512 * 512, 4096 * 4096], assets::add_texture),
    feature("compile-cold", &[10, 1000], |gpu, lines| compiling::kernel(gpu, lines, true)),
    feature("compile-cached", &[10, 1000], |gpu, lines| compiling::kernel(gpu, lines, false)),
    feature("material-cold", &[10], |gpu, lines| compiling::material(gpu, lines, true)),
    feature("material-cached", &[10], |gpu, lines| compiling::material(gpu, lines, false)),
    feature("add-remove", &[1000, 100_000], editing::replace_instances),
    feature("add-remove-batch", &[100, 10_000], editing::replace_batch),
    feature("static-batch", &[1000, 100_000], editing::add_static_batch),
    feature("bake", &[100, 3000], editing::bake),
    feature("resize", SCENE_SIZES, editing::resize),
    feature("pick", SCENE_SIZES, queries::pick),
    feature("rays", SCENE_SIZES, queries::thousand_rays),
    feature("touching", SCENE_SIZES, queries::touching),
];

const fn feature(
    name: &'static str,
    counts: &'static [usize],
    build: fn(&Gpu, usize) -> Result<Round>,
) -> Benchmark {
    Benchmark { name, counts, work: Work::Rounds(build) }
}
