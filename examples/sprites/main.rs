//! A galaxy of a million sprites from one atlas, with plain, grey and tinted arms.

#[path = "../common/mod.rs"]
mod common;
mod icons;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use glam::{UVec2, Vec3, vec3, vec4};
use massdraw::{Billboard, Blend, Facing, Material, ModelId, Scene, Sheet, TextureOptions};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::scatter::{gradient, random};

/// How the sprites of an arm look.
enum Arm {
    Plain,
    Grey,
    /// Grey, and then tinted with these colours from the core to the rim.
    Tinted([[u8; 3]; 3]),
}

const ARMS: [Arm; 5] = [
    Arm::Tinted([[255, 250, 170], [255, 170, 40], [255, 70, 70]]),
    Arm::Grey,
    Arm::Tinted([[190, 255, 240], [40, 220, 255], [70, 110, 255]]),
    Arm::Plain,
    Arm::Tinted([[255, 210, 240], [255, 80, 200], [150, 70, 255]]),
];

/// A million moving sprites from one atlas
#[derive(Parser)]
#[command(mut_arg("storage", |storage| storage.default_value("texture")))]
struct Args {
    /// Blend the sprites, sorted back to front, instead of cutting them out
    #[arg(long)]
    blend: bool,
    /// A TextureAtlas XML file, or the image beside it, to take the sprites from
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let args = Args::parse();
    Viewer::main("sprites", &args.flags, |viewer| sprites(viewer, &args))
}

fn sprites(viewer: &mut Viewer, args: &Args) -> Result {
    let (gpu, storage) = (viewer.gpu.clone(), args.flags.storage);
    let count = viewer.instances(1 << 20, 1 << 13);
    let mut scene = Scene::new(&gpu)?;
    let sheet = args.sheet.as_ref().map_or_else(|| Ok(icons::sheet()), Sheet::load)?;
    let cells = scene.add_sheet(&sheet, TextureOptions::sprite())?;

    // A million are about 7 pixels across at 1920x1080, and fewer are larger.
    let edge = 1.05 / (count.max(64) as f32).cbrt();
    let batch = scene.add_batch_with(storage, ModelId::QUAD, count, |number| {
        let dice = random(number, 0);
        let cell = (dice.x * cells.len() as f32) as usize % cells.len();
        let shape = UVec2::from(sheet.cells[cell].size).as_vec2();
        let size = shape / shape.max_element() * edge * (0.8 + 0.4 * dice.y);
        let plain = Billboard::new(cells[cell], Vec3::ZERO, size);
        let (grey, outwards) =
            (Billboard { greyscale: 1.0, ..plain }, number as f32 / count as f32);
        match &ARMS[number % ARMS.len()] {
            Arm::Plain => plain,
            Arm::Grey => grey,
            Arm::Tinted(tints) => Billboard { color: gradient(tints, outwards), ..grey },
        }
    })?;
    let cutout = Material::sprite();
    let material = if args.blend { cutout.blended(Blend::ALPHA) } else { cutout };
    scene.batch_mut(batch)?.material = scene.add_material(material)?;
    scene.batch_mut(batch)?.facing = Facing::Camera;

    let (text, options) = (include_str!("galaxy.compute"), storage.kernel_options());
    let mut turn = common::compute_shader(&gpu, "galaxy.compute", text, options)?.kernel("Turn")?;
    turn.set_buffer("Instances", scene.instances(batch)?)?;
    turn.set("Count", count)?.set("Arms", ARMS.len())?;

    viewer.view.settings.background = vec4(0.006, 0.005, 0.02, 1.0);
    viewer.orbit = Orbit::new(vec3(0.0, 1.25, 0.6), vec3(0.0, 0.0, 0.11));
    viewer.run(|frame| {
        turn.set("Time", frame.time)?.dispatch_threads(frame.commands, count)?;
        frame.draw(&scene)
    })
}
