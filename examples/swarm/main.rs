//! A million lit instances, moved every frame by a kernel. None of them passes through the CPU.

#[path = "../common/mod.rs"]
mod common;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use glam::{Mat4, Vec3, vec3, vec4};
use massdraw::{Gpu, Instance, Mesh, ModelId, Scene};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::tinted::Tinted;

/// A million lit instances, moved every frame by a kernel
#[derive(Parser)]
struct Args {
    /// A glTF, GLB or OBJ file to draw in place of cubes
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let args = Args::parse();
    Viewer::main("swarm", &args.flags, |viewer| swarm(viewer, &args))
}

fn swarm(viewer: &mut Viewer, args: &Args) -> Result {
    let (gpu, storage) = (viewer.gpu.clone(), args.flags.storage);
    let total = viewer.instances(1 << 20, 1 << 14);
    viewer.view.settings.background = vec4(0.004, 0.005, 0.012, 1.0);

    let mut scene = Scene::new(&gpu)?;
    let model = match &args.model {
        Some(path) => scene.load_model(path)?,
        None => scene.add_mesh(&Mesh::cube())?,
    };
    let mesh_transform = fit(&scene, model)?;
    if total == 1 {
        let batch = scene.add_batch_in(storage, model, &[Vec3::ZERO])?;
        scene.batch_mut(batch)?.mesh_transform = mesh_transform;
        viewer.orbit = Orbit::new(vec3(0.9, 0.65, 1.6), Vec3::ZERO);
        return viewer.run(|frame| frame.draw(&scene));
    }

    // Each instance has about 27 cubic units to itself.
    let size = 3.0 * (total.max(1) as f32).cbrt();
    viewer.orbit = Orbit::new(vec3(0.0, 1.45, 1.05) * size, vec3(0.0, -0.15, 0.0) * size);

    let (source, options) = (include_str!("swarm.compute"), storage.kernel_options());
    let mut motion =
        common::compute_shader(&gpu, "swarm.compute", source, options)?.kernel("Move")?;
    motion.set("Total", total)?.set("Size", size)?.set("Tint", f32::from(args.model.is_none()))?;

    let (most, mut batches) = (largest_batch(&gpu, total)?, Vec::new());
    for first in (0..total).step_by(most) {
        let count = most.min(total - first);
        let batch = scene.add_zeroed_batch::<Tinted>(storage, model, count)?;
        scene.batch_mut(batch)?.mesh_transform = mesh_transform;
        motion.set_buffer("Instances", scene.instances(batch)?)?;
        motion.set("First", first)?.set("Count", count)?;
        batches.push((motion.clone(), count));
    }

    viewer.run(|frame| {
        for (motion, count) in &mut batches {
            motion.set("Time", frame.time)?.dispatch_threads(frame.commands, *count)?;
        }
        frame.draw(&scene)
    })
}

/// Centres a model, and scales it to the diagonal of a unit cube.
fn fit(scene: &Scene, model: ModelId) -> Result<Mat4> {
    let (least, greatest) = scene.bounds(model)?;
    let scale = Vec3::ONE.length() / least.distance(greatest).max(1e-20);
    Ok(Mat4::from_scale(Vec3::splat(scale)) * Mat4::from_translation(-least.midpoint(greatest)))
}

/// The most instances that one binding of a kernel holds. Fails if the device cannot hold `total`.
fn largest_batch(gpu: &Gpu, total: usize) -> Result<usize> {
    // A data texture rounds an instance up to whole texels.
    let bytes = 16 * Tinted::LAYOUT.texels() as u64;
    let (needed, memory) = (total as u64 * bytes, gpu.adapter().memory);
    if needed > memory {
        return Err(
            format!("{total} instances need {needed} bytes; the device has {memory}").into()
        );
    }
    let binding = u64::from(gpu.limits().core.max_storage_buffer_range);
    Ok((binding.min(gpu.limits().max_allocation / 2) / bytes) as usize)
}
