use massdraw::Gpu;
use massdraw::draw::{GraphicsDesc, GraphicsPipeline};
use massdraw_shader::compile::{CompileOptions, Source};
use massdraw_shader::{Shader, Stage};

use crate::Result;

/// A pipeline from the GLSL of its two shaders, for [`Frame::draw_with`](crate::Frame::draw_with).
pub fn pipeline(
    gpu: &Gpu,
    vertex: &str,
    fragment: &str,
    desc: &GraphicsDesc<'_>,
) -> Result<GraphicsPipeline> {
    let [vertex, fragment] =
        [("shader.vert", vertex, Stage::Vertex), ("shader.frag", fragment, Stage::Fragment)].map(
            |(name, text, stage)| -> Result<Shader> {
                let spirv =
                    Source::from_text(name, text)?.compile(stage, &CompileOptions::default())?;
                Ok(Shader::from_spirv(spirv.bytes())?)
            },
        );
    Ok(GraphicsPipeline::new(gpu, &vertex?, &fragment?, desc)?)
}
