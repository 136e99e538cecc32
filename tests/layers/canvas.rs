//! A small target and a pipeline whose picture tells which vertices and instances were drawn.

use massdraw_draw::{GraphicsDesc, GraphicsPipeline, Pass, PassCounts, Result, Target};
use massdraw_memory::{Format, Gpu, Texture, TextureDesc};
use massdraw_shader::compile::{CompileOptions, Source};
use massdraw_shader::{Bindings, Shader, Stage};

use crate::common::TestResult;

/// Vertices 3n to 3n + 2 of instance i make a counter-clockwise triangle over just the pixel in
/// column n and row i, counted from the bottom left.
const VERTEX: &str = "#version 460
layout(push_constant) uniform Look { vec4 color; float depth; };
layout(location = 0) flat out vec4 paint;
const vec2 CORNERS[3] = {vec2(0.1, 0.1), vec2(0.9, 0.1), vec2(0.5, 0.9)};
void main() {
    vec2 pixel = vec2(gl_VertexIndex / 3, gl_InstanceIndex) + CORNERS[gl_VertexIndex % 3];
    gl_Position = vec4(pixel / 4.0 - 1.0, depth, 1.0);
    paint = color;
}";
const FRAGMENT: &str = "#version 460
layout(location = 0) flat in vec4 paint;
layout(location = 0) out vec4 pixel;
void main() { pixel = paint; }";
const EDGE: usize = 8;
const COLOR: Format = Format::Rgba8;

pub struct Canvas {
    pub color: Texture,
    pub pipeline: GraphicsPipeline,
}

pub fn compile(stage: Stage, glsl: &str) -> TestResult<Shader> {
    let compiled =
        Source::from_text("test.glsl", glsl)?.compile(stage, &CompileOptions::default())?;
    Ok(Shader::from_spirv(compiled.bytes())?)
}

pub fn shaders() -> TestResult<[Shader; 2]> {
    Ok([compile(Stage::Vertex, VERTEX)?, compile(Stage::Fragment, FRAGMENT)?])
}

pub fn target(gpu: &Gpu, format: Format) -> TestResult<Texture> {
    Ok(Texture::new(gpu, TextureDesc::flat(format, [EDGE as u32; 2]))?)
}

impl Canvas {
    /// `desc` gives the blending and the use of depth.
    pub fn new(gpu: &Gpu, desc: GraphicsDesc<'_>) -> TestResult<Self> {
        let ([vertex, fragment], desc) = (shaders()?, GraphicsDesc { color: Some(COLOR), ..desc });
        let pipeline = GraphicsPipeline::new(gpu, &vertex, &fragment, &desc)?;
        Ok(Self { color: target(gpu, COLOR)?, pipeline })
    }

    pub fn look(&self, color: [f32; 4], depth: f32) -> Result<Bindings> {
        let mut bindings = self.pipeline.bindings();
        bindings.set("color", glam::Vec4::from(color))?.set("depth", depth)?;
        Ok(bindings)
    }

    /// Draws in white on black, and returns the column and row of each white pixel, sorted.
    pub fn cells(
        &self,
        draw: impl FnOnce(&mut Pass<'_>) -> Result<()>,
    ) -> Result<(Vec<[usize; 2]>, PassCounts)> {
        let mut commands = self.color.gpu().commands()?;
        let counts = Pass::record(
            &mut commands,
            Some(Target::clear(&self.color, [0.0; 4])),
            None,
            |pass| {
                pass.bind(&self.pipeline, &self.look([1.0; 4], 0.5)?)?;
                draw(pass)
            },
        )?;
        commands.submit()?;
        let pixels = self.color.read::<[u8; 4]>()?;
        let cells = (0..EDGE * EDGE).map(|number| [number / EDGE, number % EDGE]);
        Ok((cells.filter(|&cell| pixels[position(cell)] == [255; 4]).collect(), counts))
    }
}

/// Where a column and row are among a texture's texels, which start at the top.
pub fn position([column, row]: [usize; 2]) -> usize {
    (EDGE - 1 - row) * EDGE + column
}
