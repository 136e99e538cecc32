//! A pass of the application's own, over the view's picture: a progress bar.

use glam::vec4;
use massdraw::draw::{GraphicsDesc, GraphicsPipeline, Pass, PassCounts, Target};
use massdraw::{Blend, Commands, Texture};
use massdraw_shader::compile::{CompileOptions, Source};
use massdraw_shader::{Bindings, Shader, Stage};

use crate::Result;

pub struct Overlay {
    pipeline: GraphicsPipeline,
    bindings: Bindings,
}

impl Overlay {
    /// An overlay for pictures of the same format as `picture`.
    pub fn new(picture: &Texture) -> Result<Self> {
        let vertex = compile("overlay.vert", include_str!("overlay.vert"), Stage::Vertex)?;
        let fragment = compile("overlay.frag", include_str!("overlay.frag"), Stage::Fragment)?;
        let (color, blend) = (Some(picture.format()), Some(Blend::ALPHA));
        let desc = GraphicsDesc { color, blend, ..GraphicsDesc::default() };
        let pipeline = GraphicsPipeline::new(picture.gpu(), &vertex, &fragment, &desc)?;
        Ok(Self { bindings: pipeline.bindings(), pipeline })
    }

    /// `progress` is from 0 to 1.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        picture: &Texture,
        progress: f32,
    ) -> Result<PassCounts> {
        let track = (vec4(-0.92, -0.95, 0.92, -0.85), vec4(0.0, 0.0, 0.0, 0.75));
        let bar = (vec4(-0.9, -0.92, -0.9 + 1.8 * progress, -0.88), vec4(1.0, 1.0, 1.0, 1.0));
        Pass::record(commands, Some(Target::keep(picture)), None, |pass| {
            for (rectangle, color) in [track, bar] {
                pass.bind(
                    &self.pipeline,
                    self.bindings.set("rectangle", rectangle)?.set("color", color)?,
                )?;
                pass.draw(0..6, 0..1)?;
            }
            Ok(())
        })
    }
}

fn compile(name: &str, text: &str, stage: Stage) -> Result<Shader> {
    let compiled = Source::from_text(name, text)?.compile(stage, &CompileOptions::default())?;
    Ok(Shader::from_spirv(compiled.bytes())?)
}
