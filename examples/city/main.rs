//! A flight down an avenue, among a million buildings. Nearly all of them are hidden by the
//! nearest few, which `--no-occlusion` shows the cost of.

#[path = "../common/mod.rs"]
mod common;
mod towers;

use std::path::PathBuf;
use std::process::ExitCode;

use bytemuck::{Pod, Zeroable};
use clap::Parser;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec3};
use massdraw::{Color, Material, MaterialShader, Mesh, ModelId, Scaled, Scene, instance_layout};
use massdraw::{Fog, Light, Shadows, Sky};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::models::load_fitted;
use crate::common::scatter::{Grid, gradient, noise, random};

/// Lengths are in metres. A block is a square of lots, with a street along each side.
const LOT: f32 = 22.0;
const LOTS_ALONG_BLOCK: f32 = 4.0;
const STREET: f32 = 32.0;
const BLOCK: f32 = LOTS_ALONG_BLOCK * LOT + STREET;
const METRES_PER_SECOND: f32 = 18.0;
const HORIZON: Vec3 = vec3(0.9, 0.5, 0.32);
const WALLS: [[u8; 3]; 5] =
    [[150, 85, 70], [205, 170, 135], [215, 205, 190], [125, 135, 150], [70, 95, 125]];

/// A street-level flight through a million buildings
#[derive(Parser)]
struct Args {
    /// A glTF, GLB or OBJ file to use as a building; may be repeated
    #[arg(long, value_name = "FILE")]
    model: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Building {
    position: Vec3,
    size: Vec3,
    color: Color,
    model: ModelId,
}
instance_layout!(Building { position: Position, size: Scale, color: Color, model: Model });

fn main() -> ExitCode {
    let args = Args::parse();
    Viewer::main("city", &args.flags, |viewer| city(viewer, &args))
}

fn city(viewer: &mut Viewer, args: &Args) -> Result {
    let (count, storage) = (viewer.instances(1 << 20, 1 << 16), args.flags.storage);
    let mut scene = Scene::new(&viewer.gpu)?;
    let shader =
        scene.add_shader(MaterialShader::from_source("city.glsl", include_str!("city.glsl")));
    let style = Material { shader, ..Material::default() };

    let models: Vec<_> = if args.model.is_empty() {
        let facade =
            scene.add_material(Material { keywords: vec!["FACADE".into()], ..style.clone() })?;
        towers::meshes().map(|mesh| Ok(scene.add_parts(&[(&mesh, facade)])?)).collect::<Result<_>>()
    } else {
        let footprint = |size: Vec3| size.xz().max_element();
        args.model.iter().map(|path| Ok(scene.add_model(&load_fitted(path, footprint)?)?)).collect()
    }?;
    // Whole blocks lie on each side of the middle avenue.
    let grid = Grid::holding(count, 2 * LOTS_ALONG_BLOCK as usize);
    let buildings = scene.add_batch_with(storage, ModelId::NONE, count, |number| {
        let tower = tower(number, grid, &models);
        // A user's model keeps its own colours and proportions.
        let as_given = Building { size: Vec3::splat(LOT), color: Color::WHITE, ..tower };
        if args.model.is_empty() { tower } else { as_given }
    })?;
    // A model's front is its +z, and should face the camera.
    scene.batch_mut(buildings)?.mesh_transform = Mat4::from_rotation_y(std::f32::consts::PI);

    let edge = grid.edge() / LOTS_ALONG_BLOCK * BLOCK;
    let streets = scene.add_material(style)?;
    let ground = scene.add_parts(&[(&Mesh::plane(1), streets)])?;
    let whole_city = Scaled { position: Vec3::ZERO, scale: edge + STREET };
    let ground = scene.add_batch_in(storage, ground, &[whole_city])?;
    scene.batch_mut(ground)?.casts_shadows = false;

    scene.set_uniform(shader, "block", BLOCK)?;
    scene.set_uniform(shader, "street", STREET)?;
    scene.set_uniform(shader, "horizon", HORIZON)?;
    scene.light = Light {
        to_sun: vec3(0.2, 0.45, -0.87),
        sun: vec3(2.2, 1.15, 0.5),
        ambient: Vec3::ZERO,
        sky: Some(Sky { zenith: vec3(0.02, 0.1, 0.36), horizon: HORIZON, ground: 0.08 * HORIZON }),
        fog: Some(Fog { color: HORIZON, distance: 2400.0 }),
        shadows: Some(Shadows::to_distance(900.0)),
        ..Light::default()
    };
    viewer.view.settings.tone_mapping = true;

    // The orbit turns and zooms as usual, around a point that flies along the middle avenue.
    viewer.orbit = Orbit::new(vec3(-3.0, 5.0, -20.0), vec3(-0.5, 9.5, 0.0));
    viewer.run(|frame| {
        let flown = (METRES_PER_SECOND * frame.time) % (0.5 * edge);
        let origin = Vec3::Z * (flown + 1.05 * BLOCK - 0.5 * edge);
        frame.camera.view *= Mat4::from_translation(-origin);
        scene.time = frame.time;
        frame.draw(&scene)
    })
}

/// Heights follow the district, and a few towers stand far above their neighbours.
fn tower(number: usize, grid: Grid, models: &[ModelId]) -> Building {
    let (lot, dice, look) = (grid.cell(number), random(number, 0), random(number, 1));
    let at = (lot + 0.5) * LOT + ((lot / LOTS_ALONG_BLOCK).floor() + 0.5) * STREET;
    let downtown = noise(at / 700.0);
    let height = 12.0 + (15.0 + 30.0 * downtown) * dice.x + 170.0 * downtown * dice.y.powi(7);
    let footprint = LOT * (Vec2::splat(0.85) + 0.14 * Vec2::new(dice.z, dice.w));
    Building {
        position: vec3(at.x, 0.0, at.y),
        size: vec3(footprint.x, height, footprint.y),
        color: gradient(&WALLS, 0.75 * look.x + height / 250.0),
        model: models[(look.y * models.len() as f32) as usize % models.len()],
    }
}
