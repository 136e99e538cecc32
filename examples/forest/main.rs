//! Millions of trees, rocks and blades of grass, bent by wind, from a hilltop out to the horizon.

#[path = "../common/mod.rs"]
mod common;
mod land;
mod species;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use glam::{Vec3, vec2, vec3, vec4};
use massdraw::{Material, ModelId, Scene};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::land::Land;
use crate::species::Species;

const HAZE: Vec3 = vec3(0.6, 0.72, 0.86);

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
        scene.add_shader(common::material_shader("forest.glsl", include_str!("forest.glsl")));
    let species = Species::add(&mut scene, shader, &args.model)?;
    let land = Land::new(trees, rocks, blades);

    // Nothing moves but vertices, so whole clusters of these batches are culled at once.
    scene.add_batch_with(storage, ModelId::NONE, trees, |number| land.tree(number, &species))?;
    scene.add_batch_with(storage, species.rock, rocks, |number| land.rock(number))?;
    scene.add_batch_with(storage, species.grass, blades, |number| land.blade(number))?;
    let turf =
        scene.add_material(Material { shader, ..Material::lit(vec4(0.06, 0.11, 0.025, 1.0)) })?;
    land.terrain.add_to(&mut scene, storage, turf)?;

    scene.set_uniform(shader, "hazeColor", HAZE)?;
    scene.set_uniform(shader, "hazeDistance", 600.0 + 1.2 * land.reach)?;
    scene.light.to_sun = vec3(0.8, 0.55, -0.1);
    scene.light.sun = vec3(1.25, 1.05, 0.72);
    scene.light.ambient = vec3(0.22, 0.29, 0.38);
    viewer.view.settings.background = HAZE.extend(1.0);

    let eye = land.terrain.at(vec2(0.0, -4.0)) + Vec3::Y * 2.4;
    viewer.orbit = Orbit::new(eye, eye - vec3(0.0, 1.2, 6.0));
    viewer.run(|frame| {
        scene.time = frame.time;
        frame.draw(&scene)
    })
}
