//! A million particles flock through the neighbour grid, and are drawn from the kernels' buffer.

#[path = "../common/mod.rs"]
mod common;

use std::mem::offset_of;
use std::process::ExitCode;

use bytemuck::{Pod, Zeroable};
use clap::Parser;
use glam::{Vec3, vec3, vec4};
use massdraw::gpgpu::CompileOptions;
use massdraw::gpgpu::primitives::{Count, NeighbourGrid, PositionAt};
use massdraw::{Blend, Buffer, Color, Facing, Material, ModelId, Scene, instance_layout};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::in_place::InPlace;

/// A slow frame must not make the flock jump.
const LONGEST_STEP: f32 = 1.0 / 30.0;

/// A million particles that flock
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: Flags,
}

/// As in `flock.compute`. The layout names only what drawing needs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Particle {
    position: Vec3,
    color: Color,
    velocity: Vec3,
    pace: f32,
}
instance_layout!(Particle { position: Position, color: Color });

fn main() -> ExitCode {
    let flags = Args::parse().flags;
    Viewer::main("particles", &flags, |viewer| flock(viewer, &flags))
}

fn flock(viewer: &mut Viewer, flags: &Flags) -> Result {
    let (gpu, count) = (viewer.gpu.clone(), viewer.instances(1 << 20, 1 << 15));
    let particles = Buffer::<Particle>::zeroed(&gpu, count)?;
    let steering = Buffer::<Vec3>::zeroed(&gpu, count)?;
    // A larger flock is denser, so its members need not see as far.
    let sight = 8.0 / (count.max(1) as f32).cbrt();

    let options = CompileOptions::default().headers(NeighbourGrid::HEADERS);
    let shader =
        common::compute_shader(&gpu, "flock.compute", include_str!("flock.compute"), options)?;
    let kernel = |name| -> Result<_> {
        let mut kernel = shader.kernel(name)?;
        kernel.set_buffer("Particles", &particles)?.set_buffer("Steering", &steering)?;
        kernel.set("Sight", sight)?;
        Ok(kernel)
    };
    let (mut spawn, mut steer, mut fly) = (kernel("Spawn")?, kernel("Steer")?, kernel("Fly")?);
    let mut grid = NeighbourGrid::new(&gpu)?;
    grid.bind_to(&mut steer)?;

    // Additive points need no sort. Together they give the same light at any count and size.
    let mut scene = Scene::new(&gpu)?;
    let glow = (0.22 * (flags.size[1] as f32).powi(2) / count.max(1) as f32).min(1.0);
    let material = Material::unlit(Vec3::splat(glow).extend(1.0)).blended(Blend::ADDITIVE);
    let mut points = InPlace::add(&mut scene, flags.storage, ModelId::QUAD, &particles)?;
    scene.batch_mut(points.batch)?.material = scene.add_material(material)?;
    scene.batch_mut(points.batch)?.facing = Facing::Point(1.0);
    viewer.view.settings.background = vec4(0.001, 0.002, 0.008, 1.0);
    viewer.orbit = Orbit::new(vec3(-2.5, 6.6, 3.7), vec3(0.3, 0.0, 0.8));

    viewer.run(|frame| {
        if frame.number == 0 {
            spawn.dispatch_threads(frame.commands, count)?;
        }
        let position = PositionAt::Xyz(offset_of!(Particle, position));
        grid.build(frame.commands, &particles, position, sight, Count::All)?;
        steer.dispatch_threads(frame.commands, count)?;
        fly.set("Step", frame.delta.min(LONGEST_STEP))?.dispatch_threads(frame.commands, count)?;
        points.refresh(frame.commands)?;
        frame.draw(&scene)
    })
}
