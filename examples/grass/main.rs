//! A Unity-style kernel appends blades of grass, which are drawn in place with the GPU's count.
//! Another paints a wind texture, which bends them through a custom material.

#[path = "../common/mod.rs"]
mod common;

use std::process::ExitCode;

use bytemuck::{Pod, Zeroable};
use clap::Parser;
use glam::{Vec2, Vec3, vec2, vec3, vec4};
use massdraw::gpgpu::{CompileOptions, CounterBuffer};
use massdraw::{
    Color, Format, Material, MaterialShader, Scene, Texture, TextureDesc, instance_layout,
};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::in_place::InPlace;
use crate::common::scatter::noise;
use crate::common::shapes;
use crate::common::terrain::Terrain;
use crate::common::weather::afternoon;

/// How far the field goes from its middle, in metres.
const REACH: f32 = 120.0;
/// The edge of the height and wind textures, which both cover the field.
const MAP_EDGE: u32 = 256;

/// A field of grass that kernels plant and blow
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: Flags,
}

/// As in `grass.compute`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Blade {
    position: Vec3,
    rotation: [f32; 4],
    size: Vec3,
    color: Color,
    /// The colour of its flower, or zero.
    flower: u32,
}
instance_layout!(Blade {
    position: Position,
    rotation: Rotation,
    size: Scale,
    color: Color,
    flower: Custom(1)
});

fn main() -> ExitCode {
    let flags = Args::parse().flags;
    Viewer::main("grass", &flags, |viewer| grass(viewer, &flags))
}

fn grass(viewer: &mut Viewer, flags: &Flags) -> Result {
    let (gpu, seeds) = (viewer.gpu.clone(), viewer.instances(1 << 20, 1 << 15));
    let terrain = Terrain::new(REACH, |at| {
        let rim = (at.length() / REACH).powi(2);
        (4.0 + 14.0 * rim) * noise(at / 38.0 + 7.3) + noise(at / 9.0)
    });
    let blades = CounterBuffer::<Blade>::new(&gpu, seeds)?;
    let wind = Texture::new(&gpu, TextureDesc::flat(Format::Rgba16Float, [MAP_EDGE; 2]))?;

    let text = include_str!("grass.compute");
    let kernels = common::compute_shader(&gpu, "grass.compute", text, CompileOptions::default())?;
    let (mut plant, mut blow) = (kernels.kernel("Plant")?, kernels.kernel("Blow")?);
    plant
        .set_buffer("Blades", &blades)?
        .set_texture("Heights", terrain.height_map(&gpu, REACH, MAP_EDGE)?)?;
    plant.set("Seeds", seeds)?.set("Reach", REACH)?;
    blow.set_texture("Wind", &wind)?;

    let mut scene = Scene::new(&gpu)?;
    let shader =
        scene.add_shader(MaterialShader::from_source("grass.glsl", include_str!("grass.glsl")));
    let soil =
        scene.add_material(Material { shader, ..Material::lit(vec4(0.12, 0.095, 0.04, 1.0)) })?;
    let leaf = scene.add_material(Material {
        shader,
        keywords: vec!["BLADE".into()],
        double_sided: true,
        displacement: 1.5,
        ..Material::default()
    })?;
    scene.set_resource(shader, "Wind", &wind)?;
    scene.set_uniform(shader, "reach", REACH)?;

    terrain.add_to(&mut scene, flags.storage, soil)?;
    let blade = scene.add_parts(&[(&shapes::blade(4), leaf)])?;
    let mut field = InPlace::add(&mut scene, flags.storage, blade, blades.items())?;
    // Not every seed takes, and the CPU never learns how many did.
    scene.set_count(field.batch, Some(blades.count()))?;
    let mut commands = gpu.commands()?;
    plant.dispatch_threads(&mut commands, seeds)?;
    field.refresh(&mut commands)?;
    commands.submit()?;

    scene.light = afternoon(vec3(-0.6, 0.45, -0.3), 4.0 * REACH);
    viewer.view.settings.tone_mapping = true;
    let middle = terrain.at(Vec2::ZERO);
    viewer.orbit = Orbit::new(terrain.at(vec2(0.0, 6.0)) + Vec3::Y * 2.4, middle + Vec3::Y * 1.3);
    viewer.run(|frame| {
        blow.set("Time", frame.time)?.dispatch_threads(frame.commands, [MAP_EDGE; 2])?;
        frame.draw(&scene)
    })
}
