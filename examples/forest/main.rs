//! Millions of trees, rocks and blades of grass, bent by wind, from a hilltop out to the horizon.

#[path = "../common/mod.rs"]
mod common;
mod land;
mod species;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use glam::{Vec3, vec2, vec3, vec4};
use massdraw::{Light, Material, MaterialShader, ModelId, Scene, Shadows};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::weather::afternoon;
use crate::land::Land;
use crate::species::Species;

/// Millions of trees, rocks and blades of grass in the wind
#[derive(Parser)]
struct Args {
    /// A glTF, GLB or OBJ file to use as a tree; may be repeated
    #[arg(long, value_name = "FILE")]
    model: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let args = Args::parse();
    Viewer::main("forest", &args.flags, |viewer| forest(viewer, &args))
}

fn forest(viewer: &mut Viewer, args: &Args) -> Result {
    let (count, storage) = (viewer.instances(1 << 22, 1 << 16), args.flags.storage);
    let (rocks, blades) = (count / 16, count / 3);
    let trees = count - rocks - blades;

    let mut scene = Scene::new(&viewer.gpu)?;
    let shader =
        scene.add_shader(MaterialShader::from_source("forest.glsl", include_str!("forest.glsl")));
    let species = Species::add(&mut scene, shader, &args.model)?;
    let land = Land::new(trees, rocks, blades);

    // Nothing moves but vertices, so whole clusters of these batches are culled at once.
    scene.add_batch_with(storage, ModelId::NONE, trees, |number| land.tree(number, &species))?;
    scene.add_batch_with(storage, species.rock, rocks, |number| land.rock(number))?;
    let grass =
        scene.add_batch_with(storage, species.grass, blades, |number| land.blade(number))?;
    // A blade is thinner than a texel of shadow.
    scene.batch_mut(grass)?.casts_shadows = false;
    let turf = scene.add_material(Material::lit(vec4(0.06, 0.11, 0.025, 1.0)))?;
    land.terrain.add_to(&mut scene, storage, turf)?;

    let shadows = Some(Shadows { cascades: 2, ..Shadows::to_distance(320.0) });
    scene.light = Light { shadows, ..afternoon(vec3(0.85, 0.42, -0.2), 1400.0 + 1.2 * land.reach) };
    viewer.view.settings.tone_mapping = true;

    let eye = land.terrain.at(vec2(0.0, -4.0)) + Vec3::Y * 2.4;
    viewer.orbit = Orbit::new(eye, eye - vec3(0.0, 1.2, 6.0));
    viewer.run(|frame| {
        scene.time = frame.time;
        frame.draw(&scene)
    })
}
