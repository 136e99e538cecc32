//! Draws cubes with the `draw` layer alone, so that each call is in plain sight. Every rung uses
//! this one pipeline, and nothing is culled.

use glam::Vec3;
use massdraw::draw::{Compare, Cull, Depth, DrawIndexed, GraphicsDesc, GraphicsPipeline};
use massdraw::draw::{Pass, Target};
use massdraw::{Buffer, Format, Gpu, Mesh, Statistics, Texture, TextureDesc};
use massdraw_shader::Bindings;
use massdraw_viewer::{Frame, Result, pipeline};

const BACKGROUND: [f32; 4] = [0.004, 0.005, 0.012, 1.0];
/// Depth is reversed: 1 at the near plane, and 0 at infinity.
const DEPTH: Depth = Depth { compare: Compare::Greater, write: true };

/// How the cubes are split into draw calls.
#[derive(Clone, Copy)]
pub enum Draws {
    /// Direct draws of up to this many instances.
    Of(u32),
    /// One draw, whose arguments are on the GPU.
    Indirect,
}

pub struct Cubes {
    mesh: Mesh,
    pipeline: GraphicsPipeline,
    bindings: Bindings,
    indices: Buffer<u32>,
    all: DrawIndexed,
    arguments: Buffer<DrawIndexed>,
    depth: Texture,
}

impl Cubes {
    pub fn new(gpu: &Gpu, count: usize) -> Result<Self> {
        let (color, depth) = (Some(Format::Rgba8Srgb), Some(DEPTH));
        let desc = GraphicsDesc { color, depth, ..GraphicsDesc::default() };
        let pipeline =
            pipeline(gpu, include_str!("cubes.vert"), include_str!("cubes.frag"), &desc)?;
        let (mesh, mut bindings) = (Mesh::cube(), pipeline.bindings());
        bindings.bind("corners", &Buffer::from_slice(gpu, &mesh.positions)?)?;
        bindings.bind("normals", &Buffer::from_slice(gpu, &mesh.normals)?)?;
        let indices = Buffer::from_slice(gpu, &mesh.indices)?;
        let (index_count, instance_count) = (indices.len() as u32, count as u32);
        let all = DrawIndexed { index_count, instance_count, ..DrawIndexed::default() };
        let arguments = Buffer::from_slice(gpu, &[all])?;
        let depth = Texture::new(gpu, TextureDesc::flat(Format::Depth32, [1, 1]))?;
        Ok(Self { mesh, pipeline, bindings, indices, all, arguments, depth })
    }

    /// `uploaded` says whether the positions came from the CPU in this frame.
    pub fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        positions: &Buffer<Vec3>,
        draws: Draws,
        uploaded: bool,
    ) -> Result {
        let world_to_clip = frame.camera.world_to_clip(frame.size()).as_mat4();
        self.bindings.set("worldToClip", world_to_clip)?.bind("positions", positions)?;
        frame.draw_with(|commands, picture| {
            if self.depth.size() != picture.size() {
                self.depth = self.depth.resized(picture.size())?;
            }
            let color = Target::clear(picture, BACKGROUND);
            let depth = Target::clear(&self.depth, [0.0; 4]);
            let counts =
                Pass::record(commands, Some(color), Some(depth), |pass| self.record(pass, draws))?;

            let (mut drawn, count) = (Statistics::default(), positions.len() as u64);
            (drawn.draw_calls, drawn.pipeline_binds) = (counts.draw_calls, counts.pipeline_binds);
            [drawn.instances, drawn.visible, drawn.submeshes] = [count; 3];
            [drawn.by_hardware, drawn.by_lod[0]] = [count; 2];
            drawn.triangles = count * self.indices.len() as u64 / 3;
            drawn.vertices = count * self.mesh.positions.len() as u64;
            drawn.target_size = [picture.size()[0], picture.size()[1]];
            drawn.bytes_uploaded = if uploaded { positions.range().size() } else { 0 };
            Ok(drawn)
        })
    }

    fn record(&self, pass: &mut Pass<'_>, draws: Draws) -> massdraw::draw::Result<()> {
        pass.bind(&self.pipeline, &self.bindings)?;
        pass.cull(Cull::Back);
        let Draws::Of(most) = draws else {
            return pass.draw_indexed_indirect(&self.indices, &self.arguments, None);
        };
        for first_instance in (0..self.all.instance_count).step_by(most as usize) {
            let instance_count = most.min(self.all.instance_count - first_instance);
            let some = DrawIndexed { first_instance, instance_count, ..self.all };
            pass.draw_indexed(&self.indices, some)?;
        }
        Ok(())
    }
}
