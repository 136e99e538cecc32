//! The floor of the hardware path: the still cloud as one instanced draw of 8 vertices a cube, with
//! no culling.

use std::time::Instant;

use bench_shared::cloud::Cloud;
use bench_shared::{Row, SIZE};
use massdraw::draw::{Compare, Cull, Depth, DrawIndexed, GraphicsDesc, GraphicsPipeline};
use massdraw::draw::{Pass, Target};
use massdraw::{Buffer, Format, Gpu, Image, Texture, TextureDesc};
use massdraw_shader::compile::{CompileOptions, Source};
use massdraw_shader::{Shader, Stage};

use super::clouds::overview;
use crate::{Result, frames};

/// Bits 0 to 2 of an index are the corner's x, y and z. The triangles of a face start at the same
/// corner, which starts no other face's, and so gives the face its colour.
const CUBE: [u32; 36] = [
    0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 4, 0, 1, 4, 1, 5, 2, 6, 7, 2, 7, 3, 3, 1, 0, 3, 0, 2, 5, 7,
    6, 5, 6, 4,
];

pub fn measure(gpu: &Gpu, count: usize) -> Result<(Row, Image)> {
    let (start, cloud, format) = (Instant::now(), Cloud::of(count), Format::Rgba8Srgb);
    let vertex = compile("bare.vert", include_str!("bare.vert"), Stage::Vertex)?;
    let fragment = compile("bare.frag", include_str!("bare.frag"), Stage::Fragment)?;
    let depth = Some(Depth { compare: Compare::Greater, write: true });
    let desc = GraphicsDesc { color: Some(format), depth, ..GraphicsDesc::default() };
    let pipeline = GraphicsPipeline::new(gpu, &vertex, &fragment, &desc)?;

    let positions: Vec<_> = (0..count).map(|index| cloud.point(index)).collect();
    let mut bindings = pipeline.bindings();
    bindings.bind("positions", &Buffer::from_slice(gpu, &positions)?)?;
    bindings.set("worldToClip", overview(count).world_to_clip(SIZE).as_mat4())?;
    let indices = Buffer::from_slice(gpu, &CUBE)?;
    let all =
        DrawIndexed { index_count: 36, instance_count: count.try_into()?, ..Default::default() };
    let picture = Texture::new(gpu, TextureDesc::flat(format, SIZE))?;
    let depths = Texture::new(gpu, TextureDesc::flat(Format::Depth32, SIZE))?;

    let row = frames::time(gpu, start, || {
        let mut commands = gpu.commands()?;
        let color = Target::clear(&picture, [0.0, 0.0, 0.0, 1.0]);
        Pass::record(&mut commands, Some(color), Some(Target::clear(&depths, [0.0; 4])), |pass| {
            pass.bind(&pipeline, &bindings)?;
            pass.cull(Cull::Back);
            pass.draw_indexed(&indices, all)
        })?;
        Ok(commands)
    })?;
    Ok((row, Image::from_rgba8(SIZE, picture.read::<[u8; 4]>()?.into_flattened())?))
}

fn compile(name: &str, text: &str, stage: Stage) -> Result<Shader> {
    let spirv = Source::from_text(name, text)?.compile(stage, &CompileOptions::default())?;
    Ok(Shader::from_spirv(spirv.bytes())?)
}
