//! A herd of skinned animals. A kernel gives each its place, its clip and its speed.

mod antelope;
#[path = "../common/mod.rs"]
mod common;
mod plain;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use glam::{UVec3, Vec3, vec2, vec3};
use massdraw::{Animated, Light, Model, Scene, Shadows};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::models::load_fitted;
use crate::common::weather::afternoon;
use crate::plain::{MEANDER, STREAM_SPACING};

const SQUARE_METRES_EACH: f32 = 8.0;
/// The greatest extent of a loaded animal, in metres.
const ANIMAL_SIZE: f32 = 2.0;

/// A herd of animated animals on sunlit ground
#[derive(Parser)]
struct Args {
    /// A glTF or GLB file with a skin and clips, to use as the animal
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let args = Args::parse();
    Viewer::main("crowd", &args.flags, |viewer| crowd(viewer, &args))
}

fn crowd(viewer: &mut Viewer, args: &Args) -> Result {
    let (gpu, storage) = (viewer.gpu.clone(), args.flags.storage);
    let count = viewer.instances(100_000, 4000);
    let animal = match &args.model {
        Some(path) => load_fitted(path, |size| size.max_element() / ANIMAL_SIZE)?,
        None => antelope::model(),
    };
    let clips = gaits(&animal).ok_or("the file given to --model has no animation clips")?;

    // More animals make the herd wider, not denser.
    let pairs = (count as f32 * SQUARE_METRES_EACH).sqrt() / (2.0 * STREAM_SPACING);
    let streams = 2 * (pairs.round() as usize).max(1);
    let reach = 0.5 * streams as f32 * STREAM_SPACING + MEANDER.x;
    let terrain = plain::terrain(reach);

    let mut scene = Scene::new(&gpu)?;
    plain::add(&mut scene, storage, &terrain, streams)?;
    let model = scene.add_model(&animal)?;
    let herd = scene.add_zeroed_batch::<Animated>(storage, model, count)?;

    let (text, options) = (include_str!("herd.compute"), storage.kernel_options());
    let mut roam = common::compute_shader(&gpu, "herd.compute", text, options)?.kernel("Roam")?;
    roam.set_buffer("Instances", scene.instances(herd)?)?;
    roam.set_texture("Heights", terrain.height_map(&gpu, reach, 1024)?)?.set("Reach", reach)?;
    roam.set("Count", count)?.set("Streams", streams)?.set("Clips", clips)?;
    roam.set("StreamSpacing", STREAM_SPACING)?.set("Meander", MEANDER)?;

    let shadows = Some(Shadows { cascades: 2, ..Shadows::to_distance(110.0) });
    scene.light = Light { shadows, ..afternoon(vec3(0.9, 0.42, 0.22), 2600.0) };
    viewer.view.settings.tone_mapping = true;
    let eye = terrain.at(vec2(5.0, 1.0)) + Vec3::Y * 4.2;
    viewer.orbit = Orbit::new(eye, eye + vec3(-5.0, -2.1, -8.0));
    viewer.run(|frame| {
        roam.set("Time", frame.time)?.dispatch_threads(frame.commands, count)?;
        scene.time = frame.time;
        frame.draw(&scene)
    })
}

/// The clips for standing, walking and running: by name, or else the model's first three.
fn gaits(model: &Model) -> Option<UVec3> {
    let clips = &model.animation.as_ref()?.clips;
    let find = |word: &str, otherwise: usize| {
        let named = clips.iter().position(|clip| clip.name.to_lowercase().contains(word));
        named.unwrap_or(otherwise.min(clips.len() - 1)) as u32
    };
    Some(UVec3::new(find("idle", 0), find("walk", 1), find("run", 2)))
}
