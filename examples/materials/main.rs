//! Opaque, clipped, blended and custom materials, inside a static batch of columns.
//!
//! `--no-instancing`, `--no-dynamic-batching` and `--no-material-grouping` keep the picture, and
//! show in the draw calls what each of those saves.

#[path = "../common/mod.rs"]
mod common;

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::process::ExitCode;

use clap::Parser;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use massdraw::{Blend, Image, Material, MaterialId, MaterialShader, Mesh, ModelId, Piece, Scene};
use massdraw::{Pose, TextureOptions};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::scatter::random;
use crate::common::shapes::lathe;

/// The materials of each kind.
const HUES: usize = 16;
/// The objects are laid out in host memory, and may each become a draw call.
const MOST_OBJECTS: usize = 1 << 22;
const COLUMNS: usize = 28;
/// The turn from each object to the next, which packs them as evenly as a sunflower's seeds.
const GOLDEN_TURN: f64 = 0.381_966_011_25;

/// Opaque, clipped, blended and custom materials, in a handful of draws
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let flags = Args::parse().flags;
    Viewer::main("materials", &flags, |viewer| materials(viewer, &flags))
}

fn materials(viewer: &mut Viewer, flags: &Flags) -> Result {
    let count = viewer.instances(300, 200);
    if count > MOST_OBJECTS {
        return Err(format!("give at most {MOST_OBJECTS} instances").into());
    }
    let mut scene = Scene::new(&viewer.gpu)?;
    let kinds = add_kinds(&mut scene)?;

    let distance_of = |number: usize| 0.85 * (number as f32 + 0.5).sqrt();
    let mut batches = BTreeMap::<_, Vec<Pose>>::new();
    for number in 0..count {
        let turn = (number as f64 * GOLDEN_TURN).fract() as f32;
        let at = Vec2::from_angle(TAU * turn) * distance_of(number);
        let (model, materials) = &kinds[number % kinds.len()];
        let material = materials[(turn * HUES as f32) as usize % HUES];
        // Just clear of the floor, which a cube's underside would otherwise fight with.
        let position = vec3(at.x, 0.52, at.y);
        let pose = Pose::new(position, Quat::from_rotation_y(TAU * random(number, 0).x), 1.0);
        batches.entry((*model, material)).or_default().push(pose);
    }
    for ((model, material), poses) in batches {
        let batch = scene.add_batch_in(flags.storage, model, &poses)?;
        scene.batch_mut(batch)?.material = material;
    }
    let radius = distance_of(count) + 2.0;
    add_colonnade(&mut scene, radius)?;

    scene.light.to_sun = vec3(-0.6, 0.75, 0.45);
    scene.light.sun = vec3(0.95, 0.86, 0.72);
    scene.light.ambient = vec3(0.2, 0.23, 0.32);
    viewer.view.settings.background = vec4(0.012, 0.015, 0.03, 1.0);
    viewer.orbit = Orbit::new(vec3(0.0, 0.36, 1.0) * radius, vec3(0.0, 0.0, 0.25) * radius);
    viewer.run(|frame| {
        scene.time = frame.time;
        frame.draw(&scene)
    })
}

/// For each kind of material, a model that shows it off and a material of every hue.
fn add_kinds(scene: &mut Scene) -> Result<Vec<(ModelId, Vec<MaterialId>)>> {
    let lattice = Image::from_fn([64; 2], |x, y| {
        let from_middle = (vec2(x as f32, y as f32) - 31.5).length();
        [255, 255, 255, (255.0 * (from_middle - 25.0)) as u8]
    });
    let texture = scene.add_texture(&lattice, TextureOptions::default())?;
    let shader =
        scene.add_shader(MaterialShader::from_source("ember.glsl", include_str!("ember.glsl")));

    let opaque = Material::default();
    let clipped = Material { texture, cutoff: Some(0.5), double_sided: true, ..opaque.clone() }
        .with_tiling(Vec2::splat(2.0), Vec2::ZERO);
    let blended = Material::lit(vec4(1.0, 1.0, 1.0, 0.55)).blended(Blend::ALPHA);
    let custom =
        Material { shader, displacement: 0.5, detail_displacement: Some(0.0), ..opaque.clone() };
    let crystal = lathe(6, &[[0.0, -0.5, 0.6], [0.5, 0.1, 1.0], [0.4, 0.7, 1.0], [0.0, 1.3, 1.5]]);
    // All but the last mesh are small enough for dynamic batching.
    let kinds = [
        (Mesh::sphere(20), opaque),
        (Mesh::cube(), clipped),
        (crystal, blended),
        (Mesh::sphere(32), custom),
    ];
    let add = |(mesh, kind): (Mesh, Material)| {
        let hues = (0..HUES)
            .map(|hue| {
                scene.add_material(Material { color: kind.color * rainbow(hue), ..kind.clone() })
            })
            .collect::<Result<_, _>>()?;
        Ok((scene.add_mesh(&mesh)?, hues))
    };
    kinds.into_iter().map(add).collect()
}

fn rainbow(hue: usize) -> Vec4 {
    let turns = hue as f32 / HUES as f32 + vec3(0.0, 0.3, 0.6);
    turns.map(|turn| (0.6 + 0.4 * (TAU * turn).cos()).powi(2)).extend(1.0)
}

/// A floor and a ring of columns, merged into one static batch.
fn add_colonnade(scene: &mut Scene, radius: f32) -> Result {
    let slate = scene.add_material(Material::lit(vec4(0.05, 0.055, 0.08, 1.0)))?;
    let marble = scene.add_material(Material::lit(vec4(0.75, 0.7, 0.62, 1.0)))?;
    let floor = lathe(96, &[[1.1, -0.05, 1.0], [1.1, 0.0, 0.5], [0.0, 0.0, 1.6]]);
    let (shaft, block) = (lathe(14, &[[0.026, 0.0, 0.7], [0.02, 0.24, 1.0]]), Mesh::cube());

    let whole = Mat4::from_scale(Vec3::splat(radius));
    let slab = |size, height| Mat4::from_translation(Vec3::Y * height) * Mat4::from_scale(size);
    let mut pieces = vec![Piece { mesh: &floor, material: slate, transform: whole }];
    for column in 0..COLUMNS {
        let turn = Mat4::from_rotation_y(TAU * (column as f32 + 0.5) / COLUMNS as f32);
        let place = whole * turn * Mat4::from_translation(Vec3::Z);
        let parts = [
            (&block, slab(vec3(0.07, 0.02, 0.07), 0.01)),
            (&shaft, Mat4::IDENTITY),
            (&block, slab(vec3(0.06, 0.02, 0.06), 0.25)),
        ];
        pieces.extend(parts.map(|(mesh, part)| Piece {
            mesh,
            material: marble,
            transform: place * part,
        }));
    }
    scene.add_static_batch(&pieces)?;
    Ok(())
}
