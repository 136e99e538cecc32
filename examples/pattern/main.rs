//! A kernel paints a texture that changes with time. `--instances` repeats it on that many tiles.

#[path = "../common/mod.rs"]
mod common;

use std::process::ExitCode;

use clap::Parser;
use glam::{Mat4, Vec3, Vec4, vec3};
use massdraw::gpgpu::CompileOptions;
use massdraw::{Format, Material, MaterialShader, ModelId, Scaled, Scene, Texture, TextureDesc};
use massdraw_viewer::{Flags, Orbit, Result, Viewer};

use crate::common::scatter::Grid;

/// A kernel paints a texture that changes with time
#[derive(Parser)]
struct Args {
    #[command(flatten)]
    flags: Flags,
}

fn main() -> ExitCode {
    let flags = Args::parse().flags;
    Viewer::main("pattern", &flags, |viewer| pattern(viewer, &flags))
}

fn pattern(viewer: &mut Viewer, flags: &Flags) -> Result {
    let (gpu, size) = (viewer.gpu.clone(), flags.size);
    let canvas = Texture::new(&gpu, TextureDesc::flat(Format::Rgba16Float, size))?;
    let text = include_str!("pattern.compute");
    let mut paint =
        common::compute_shader(&gpu, "pattern.compute", text, CompileOptions::default())?
            .kernel("Paint")?;
    paint.set_texture("Canvas", &canvas)?;

    // `frame.show(&canvas)` would do for one tile. A custom material puts it on any model.
    let mut scene = Scene::new(&gpu)?;
    let shader =
        scene.add_shader(MaterialShader::from_source("canvas.glsl", include_str!("canvas.glsl")));
    scene.set_resource(shader, "Canvas", &canvas)?;
    let material = Material { shader, double_sided: true, ..Material::unlit(Vec4::ONE) };

    let count = viewer.instances(1, 1);
    let grid = Grid::holding(count, 1);
    let tiles = scene.add_batch_with(flags.storage, ModelId::QUAD, count, |number| {
        let scale = grid.edge().recip();
        Scaled { position: (scale * (grid.cell(number) + 0.5)).extend(0.0), scale }
    })?;
    scene.batch_mut(tiles)?.material = scene.add_material(material)?;
    let aspect = size[0] as f32 / size[1] as f32;
    scene.batch_mut(tiles)?.world_transform = Mat4::from_scale(vec3(aspect, 1.0, 1.0));
    // From here, one unit just fills the camera's 60 degrees.
    viewer.orbit = Orbit::new(Vec3::Z * 0.75f32.sqrt(), Vec3::ZERO);

    viewer.run(|frame| {
        paint.set("Time", frame.time)?.dispatch_threads(frame.commands, size)?;
        frame.draw(&scene)
    })
}
