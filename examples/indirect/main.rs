//! The low-level crates alone: a kernel picks cells and writes the arguments that draw them.
//!
//! Writes `indirect.png`, or the file that its argument names.

use massdraw_compute::ComputePipeline;
use massdraw_draw::{DrawIndexed, GraphicsDesc, GraphicsPipeline, Pass, Target};
use massdraw_memory::{Buffer, Format, Gpu, Texture, TextureDesc};
use massdraw_shader::compile::{CompileOptions, Source};
use massdraw_shader::{Shader, Stage};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const CELLS: u32 = 128;
const PIXELS: u32 = 512;

fn shader(stage: Stage, name: &str, text: &str) -> Result<Shader> {
    let compiled = Source::from_text(name, text)?.compile(stage, &CompileOptions::default())?;
    Ok(Shader::from_spirv(compiled.bytes())?)
}

fn main() -> Result {
    let gpu = Gpu::new()?;
    let cells = Buffer::<[u32; 2]>::zeroed(&gpu, (CELLS * CELLS) as usize)?;
    let indices = Buffer::from_slice(&gpu, &[0, 1, 2, 2, 1, 3])?;
    let draw = Buffer::from_slice(&gpu, &[DrawIndexed { index_count: 6, ..Default::default() }])?;
    let picture = Texture::new(&gpu, TextureDesc::flat(Format::Rgba8Srgb, [PIXELS; 2]))?;

    let kernel = shader(Stage::Compute, "pick.comp", include_str!("pick.comp"))?;
    let pick = ComputePipeline::new(&gpu, &kernel)?.named("pick");
    let mut picking = pick.bindings();
    picking.bind("Cells", &cells)?.bind("Draw", &draw)?;

    let vertex = shader(Stage::Vertex, "cell.vert", include_str!("cell.vert"))?;
    let fragment = shader(Stage::Fragment, "cell.frag", include_str!("cell.frag"))?;
    let desc = GraphicsDesc { color: Some(picture.format()), ..Default::default() };
    let paint = GraphicsPipeline::new(&gpu, &vertex, &fragment, &desc)?.named("paint");
    let mut painting = paint.bindings();
    painting.bind("Cells", &cells)?.set("edge", CELLS)?;

    let mut commands = gpu.commands()?;
    pick.dispatch(&mut commands, &picking, [CELLS / 8, CELLS / 8, 1])?;
    let black = Target::clear(&picture, [0.0, 0.0, 0.0, 1.0]);
    Pass::record(&mut commands, Some(black), None, |pass| {
        pass.bind(&paint, &painting)?;
        pass.draw_indexed_indirect(&indices, &draw, None)
    })?;
    commands.submit()?;

    let path = std::env::args_os().nth(1).unwrap_or("indirect.png".into());
    image::save_buffer(&path, &picture.read()?, PIXELS, PIXELS, image::ColorType::Rgba8)?;
    println!("Drew {} cells into {}", draw.read()?[0].instance_count, path.display());
    Ok(())
}
