//! A night street under a thousand point lights, most of them lanterns that a kernel moves.

mod baked;
mod blossom;
mod cobbles;
#[path = "../common/mod.rs"]
mod common;
mod street;

use std::path::PathBuf;
use std::process::ExitCode;

use bytemuck::Zeroable;
use clap::Parser;
use glam::{Mat4, Vec3, vec3, vec4};
use massdraw::gpgpu::Kernel;
use massdraw::{Buffer, Fog, Light, Material, MaterialId, Piece, PointLight, Scaled, Scene};
use massdraw::{Shadows, Sky, Storage};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::shapes::lathe;
use crate::street::{KERB, LENGTH, Street};

/// Rings of a radius, a height and a brightness. The flame is at the bottom.
const LANTERN: &[[f32; 3]] =
    &[[0.0, -0.5, 6.0], [0.26, -0.5, 3.0], [0.42, 0.15, 0.7], [0.33, 0.45, 0.35], [0.0, 0.55, 0.3]];

/// A night street with many point lights, in real time or from a lightmap
#[derive(Parser)]
struct Args {
    /// How many point lights there are; the default suits the device
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=65536))]
    lights: Option<u32>,
    /// Show the street from a lightmap, with shafts of light
    #[arg(long)]
    baked: bool,
    /// A PNG to load the lightmap from, or to save it to if there is none
    #[arg(long, value_name = "FILE", requires = "baked")]
    lightmap: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let args = Args::parse();
    Viewer::main("lights", &args.flags, |viewer| lights(viewer, &args))
}

fn lights(viewer: &mut Viewer, args: &Args) -> Result {
    let storage = args.flags.storage;
    let count = args.lights.map_or(viewer.suited(1000, 250), |count| count as usize);
    let mut scene = Scene::new(&viewer.gpu)?;
    scene.light = moonlight();

    // The street's own lights come first, and lanterns make up the rest.
    let (street, wood) = (Street::new(&mut scene)?, blossom::wood());
    let lamps = &street.lights[..count.min(street.lights.len())];
    let mut pieces = street.pieces();
    pieces.push(Piece { mesh: &wood, material: MaterialId::NONE, transform: Mat4::IDENTITY });
    if args.baked {
        baked::add(&mut scene, &pieces, lamps, args.lightmap.as_deref())?;
        baked::add_shafts(&mut scene, storage, lamps.len())?;
    } else {
        scene.add_static_batch(&pieces)?;
        scene.light.shadows = Some(Shadows { cascades: 2, ..Shadows::to_distance(LENGTH) });
    }
    blossom::add_petals(&mut scene, storage, viewer.instances(1_000_000, 40_000))?;
    let lanterns = count - lamps.len();
    let mut rise = add_lights(&mut scene, storage, lamps, lanterns)?;

    viewer.view.settings.tone_mapping = true;
    viewer.orbit = Orbit::new(vec3(0.8, 1.7, -4.0), vec3(0.0, 3.0, -14.0));
    viewer.run(|frame| {
        rise.set("Time", frame.time)?.dispatch_threads(frame.commands, lanterns)?;
        frame.draw(&scene)
    })
}

fn moonlight() -> Light {
    let horizon = vec3(0.035, 0.04, 0.11);
    Light {
        to_sun: vec3(-0.2, 0.48, -0.85),
        sun: vec3(0.06, 0.085, 0.16),
        ambient: vec3(0.012, 0.014, 0.03),
        sky: Some(Sky { zenith: vec3(0.0, 0.002, 0.018), horizon, ground: 0.5 * horizon }),
        fog: Some(Fog { color: horizon, distance: 160.0 }),
        ..Light::default()
    }
}

/// Lights the scene with `lamps` and `lanterns`, and returns the kernel that moves the lanterns.
fn add_lights(
    scene: &mut Scene,
    storage: Storage,
    lamps: &[PointLight],
    lanterns: usize,
) -> Result<Kernel> {
    let all = [lamps, &vec![PointLight::zeroed(); lanterns]].concat();
    let lights = Buffer::from_slice(scene.gpu(), &all)?;
    scene.set_point_lights(Some(&lights))?;

    let paper = scene.add_material(Material::unlit(vec4(1.5, 0.42, 0.06, 1.0)))?;
    let model = scene.add_parts(&[(&lathe(8, LANTERN), paper)])?;
    let batch = scene.add_zeroed_batch::<Scaled>(storage, model, lanterns)?;
    scene.batch_mut(batch)?.casts_shadows = false;

    let (text, options) = (include_str!("lanterns.compute"), storage.kernel_options());
    let mut rise =
        common::compute_shader(scene.gpu(), "lanterns.compute", text, options)?.kernel("Rise")?;
    rise.set_buffer("Lights", &lights)?.set_buffer("Instances", scene.instances(batch)?)?;
    rise.set("First", lamps.len())?.set("Count", lanterns)?;
    rise.set("Space", Vec3::new(KERB + 1.5, 36.0, LENGTH))?;
    Ok(rise)
}
