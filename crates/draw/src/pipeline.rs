use std::sync::Arc;

use ash::vk;
use massdraw_device::Device;
use massdraw_memory::{Format, TextureUse};
use massdraw_shader::{Bindings, Interface, Pipeline, Shader, Stage};

use crate::{Error, Result};

/// What a colour is multiplied by before blending adds it. The source is the shader's output,
/// and the destination is what the target holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names are Vulkan's and Unity's")]
pub enum BlendFactor {
    // The values are those of `VkBlendFactor`.
    Zero = 0,
    One = 1,
    SrcColor = 2,
    OneMinusSrcColor = 3,
    DstColor = 4,
    OneMinusDstColor = 5,
    SrcAlpha = 6,
    OneMinusSrcAlpha = 7,
    DstAlpha = 8,
    OneMinusDstAlpha = 9,
}

/// Blending: source x `source` + destination x `destination`. Alpha always adds up as coverage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Blend {
    /// The factor for the shader's output.
    pub source: BlendFactor,
    /// The factor for what the target holds.
    pub destination: BlendFactor,
}

impl Blend {
    /// Ordinary transparency.
    pub const ALPHA: Self =
        Self { source: BlendFactor::SrcAlpha, destination: BlendFactor::OneMinusSrcAlpha };
    /// Transparency of a colour that is already multiplied by its alpha.
    pub const PREMULTIPLIED: Self =
        Self { source: BlendFactor::One, destination: BlendFactor::OneMinusSrcAlpha };
    /// Adds light, scaled by alpha.
    pub const ADDITIVE: Self =
        Self { source: BlendFactor::SrcAlpha, destination: BlendFactor::One };
}

/// When a fragment's depth passes against the stored one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are Vulkan's")]
pub enum Compare {
    // The values are those of `VkCompareOp`.
    Less = 1,
    Equal = 2,
    LessOrEqual = 3,
    Greater = 4,
    GreaterOrEqual = 6,
    Always = 7,
}

/// The use of a depth target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Depth {
    /// The test.
    pub compare: Compare,
    /// Whether a fragment that passes stores its depth.
    pub write: bool,
}

/// How a pipeline draws its triangles.
#[derive(Debug, Clone, Copy, Default)]
pub struct GraphicsDesc<'a> {
    /// The format of the colour target, if there is one.
    pub color: Option<Format>,
    /// How colour is blended. `None` overwrites.
    pub blend: Option<Blend>,
    /// How depth is used, if there is a depth target.
    pub depth: Option<Depth>,
    /// The format of the depth target, if it is not [`Format::Depth32`].
    pub depth_format: Option<Format>,
    /// 32-bit specialization constants, by name.
    pub constants: &'a [(&'a str, u32)],
}

/// A vertex and a fragment shader, compiled for a device. Clones share them.
#[derive(Clone)]
pub struct GraphicsPipeline {
    pub(crate) pipeline: Arc<Pipeline>,
    /// Colour, then depth.
    pub(crate) formats: [Option<Format>; 2],
}

impl GraphicsPipeline {
    /// Compiles a pipeline that draws triangle lists.
    pub fn new(
        device: &Device,
        vertex: &Shader,
        fragment: &Shader,
        desc: &GraphicsDesc<'_>,
    ) -> Result<Self> {
        vertex.require_stage(Stage::Vertex)?;
        fragment.require_stage(Stage::Fragment)?;
        if vertex.has_inputs() {
            return Err(Error::VertexAttributes);
        }
        let formats =
            [desc.color, desc.depth.map(|_| desc.depth_format.unwrap_or(Format::Depth32))];
        let color_use =
            if desc.blend.is_some() { TextureUse::Blending } else { TextureUse::Drawing };
        for (format, usage, is_depth) in
            [(formats[0], color_use, false), (formats[1], TextureUse::Drawing, true)]
        {
            if let Some(format) =
                format.filter(|&it| it.is_depth() != is_depth || !usage.is_supported(device, it))
            {
                return Err(massdraw_memory::Error::UnsupportedUse { format, usage }.into());
            }
        }
        let interface = Interface::new(device, &[vertex, fragment])?;
        let modules = interface.modules(desc.constants)?;
        let constants: Vec<_> = modules.iter().map(|module| module.specialization()).collect();
        let stages: Vec<_> =
            modules.iter().zip(&constants).map(|(module, it)| module.info(it)).collect();

        let color_format = desc.color.map(Format::raw);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(color_format.as_slice())
            .depth_attachment_format(formats[1].map_or(vk::Format::UNDEFINED, Format::raw));
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = desc.depth.map_or_else(Default::default, |depth| {
            vk::PipelineDepthStencilStateCreateInfo::default()
                .depth_test_enable(true)
                .depth_write_enable(depth.write)
                .depth_compare_op(vk::CompareOp::from_raw(depth.compare as i32))
        });
        let attachment = desc.color.map(|_| blend_state(desc.blend));
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(attachment.as_slice());
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            vk::DynamicState::VIEWPORT,
            vk::DynamicState::SCISSOR,
            vk::DynamicState::CULL_MODE,
        ]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(interface.raw_layout())
            .push_next(&mut rendering);
        // SAFETY: the modules and the layout are the interface's own, and the formats were checked.
        let pipeline = unsafe {
            Pipeline::create(&interface, vk::PipelineBindPoint::GRAPHICS, |cache| {
                device.raw().create_graphics_pipelines(cache, &[info], None)
            })
        }?;
        Ok(Self { pipeline, formats })
    }

    /// Names the pipeline and its draws, for debuggers such as RenderDoc. The first name stays.
    pub fn named(self, name: impl std::fmt::Display) -> Self {
        self.pipeline.set_name(name);
        self
    }

    /// New bindings for this pipeline, with nothing set.
    pub fn bindings(&self) -> Bindings {
        Bindings::new(self.pipeline.interface())
    }
}

fn blend_state(blend: Option<Blend>) -> vk::PipelineColorBlendAttachmentState {
    let state = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA);
    let Some(Blend { source, destination }) = blend else { return state };
    state
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::from_raw(source as i32))
        .dst_color_blend_factor(vk::BlendFactor::from_raw(destination as i32))
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
}
