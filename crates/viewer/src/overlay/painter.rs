//! Draws egui's meshes with the `draw` layer.

use std::collections::HashMap;

use egui::epaint::Primitive;
use egui::{ClippedPrimitive, ImageData, TextureId, TexturesDelta};
use glam::{UVec2, Vec4, vec4};
use massdraw::draw::{DrawIndexed, GraphicsDesc, GraphicsPipeline, Pass, Target};
use massdraw::gpgpu::{Region, Sampler, SamplerDesc, Wrap};
use massdraw::{Blend, Buffer, Commands, Format, Gpu, Texture, TextureDesc};

use crate::{Result, pipeline};

/// egui blends sRGB values as they are, so its textures and its target have no curve.
const NO_CURVE: Format = Format::Rgba8;

pub(super) struct Painter {
    pipeline: GraphicsPipeline,
    sampler: Sampler,
    textures: HashMap<TextureId, Texture>,
    canvas: Texture,
}

impl Painter {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (color, blend) = (Some(NO_CURVE), Some(Blend::PREMULTIPLIED));
        let desc = GraphicsDesc { color, blend, ..GraphicsDesc::default() };
        Ok(Self {
            pipeline: pipeline(gpu, include_str!("mesh.vert"), include_str!("mesh.frag"), &desc)?,
            sampler: Sampler::new(
                gpu,
                SamplerDesc { wrap: [Wrap::Clamp; 3], ..Default::default() },
            )?,
            textures: HashMap::new(),
            canvas: Texture::new(gpu, TextureDesc::flat(Format::Rgba8Srgb, [1, 1]))?,
        })
    }

    pub fn update_textures(&mut self, changes: &TexturesDelta) -> Result {
        for (id, change) in &changes.set {
            let ImageData::Color(image) = &change.image;
            let [width, height] = image.size.map(|texels| texels as u32);
            if change.is_whole() {
                let desc = TextureDesc::flat(NO_CURVE, [width, height]);
                self.textures.insert(*id, Texture::new(self.canvas.gpu(), desc)?);
            }
            let [x, y] = change.pos.unwrap_or_default().map(|texels| texels as u32);
            let region = Region { origin: [x, y, 0], size: [width, height, 1] };
            self.textures[id].write_region(region, &image.pixels)?;
        }
        // The panels use only the font, which egui replaces but never frees.
        Ok(())
    }

    /// Returns a copy of `picture`, scaled to `size`, with `primitives` over it.
    pub fn paint(
        &mut self,
        commands: &mut Commands,
        picture: &Texture,
        size: [u32; 2],
        primitives: &[ClippedPrimitive],
        pixels_per_point: f32,
    ) -> Result<&Texture> {
        if self.canvas.size()[..2] != size {
            self.canvas = self.canvas.resized([size[0], size[1], 1])?;
        }
        picture.blit_to(commands, &self.canvas)?;

        let (mut vertices, mut indices, mut draws) = (Vec::new(), Vec::new(), Vec::new());
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let draw = DrawIndexed {
                index_count: mesh.indices.len() as u32,
                instance_count: 1,
                first_index: indices.len() as u32,
                base_vertex: vertices.len() as i32,
                first_instance: 0,
            };
            draws.push((draw, clip_rect, &self.textures[&mesh.texture_id]));
            vertices.extend_from_slice(&mesh.vertices);
            indices.extend_from_slice(&mesh.indices);
        }
        let indices = Buffer::from_slice(picture.gpu(), &indices)?;
        let mut bindings = self.pipeline.bindings();
        bindings.bind("vertices", Buffer::from_slice(picture.gpu(), &vertices)?)?;
        bindings.set("screen", UVec2::from(size).as_vec2() / pixels_per_point)?;

        let target = self.canvas.reinterpret(NO_CURVE)?;
        Pass::record(commands, Some(Target::keep(&target)), None, |pass| {
            draws.into_iter().try_for_each(|(draw, area, image)| {
                // An area may be infinite, which would not interpolate.
                let sides = vec4(area.min.x, area.min.y, area.max.x, area.max.y);
                bindings.set("area", sides.clamp(Vec4::ZERO, Vec4::splat(16384.0)))?;
                pass.bind(&self.pipeline, bindings.bind("image", (image, &self.sampler))?)?;
                pass.draw_indexed(&indices, draw)
            })
        })?;
        Ok(&self.canvas)
    }
}
