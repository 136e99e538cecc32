//! Stands for your renderer: plain ash, which draws flat quads into images of its own.

use ash::vk::{self, ImageLayout as Layout, ImageUsageFlags as Usage};
use glam::{Mat4, Vec4};
use massdraw::DeviceSetup;
use massdraw_shader::Stage;
use massdraw_shader::compile::{CompileOptions, Source};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Image {
    pub raw: vk::Image,
    pub format: vk::Format,
    pub usage: Usage,
    /// The one in which the host draws.
    pub layout: Layout,
    range: vk::ImageSubresourceRange,
    memory: vk::DeviceMemory,
    view: vk::ImageView,
}

pub struct Host {
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub setup: DeviceSetup,
    pub queue: vk::Queue,
    pub queue_family: u32,
    pub size: [u32; 2],
    pub color: Image,
    pub depth: Image,
    /// Whether depth is 1 at the near plane.
    pub reversed: bool,
    pub commands: vk::CommandBuffer,
    pool: vk::CommandPool,
    layout: vk::PipelineLayout,
    pipeline: vk::Pipeline,
}

impl Host {
    /// # Safety
    ///
    /// `instance` is for Vulkan 1.3, and outlives the host.
    pub unsafe fn new(
        instance: &ash::Instance,
        size: [u32; 2],
        depth_format: vk::Format,
        reversed: bool,
    ) -> Result<Self> {
        // SAFETY: each object is made of what the adapter offers, and of objects made before it.
        unsafe {
            let usable = |physical| Some((physical, DeviceSetup::wanted(instance, physical).ok()?));
            let found = instance.enumerate_physical_devices()?.into_iter().find_map(usable);
            let (physical, mut setup) = found.ok_or("no adapter has what massdraw needs")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let queue_family = families
                .iter()
                .position(|it| it.queue_flags.contains(both))
                .ok_or("no queue can draw")? as u32;

            // Your own features and extensions would be added to `setup` here.
            let extensions: Vec<_> = setup.extensions.iter().map(|name| name.as_ptr()).collect();
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(queue_family)
                .queue_priorities(&[1.0])];
            let mut features = setup.chain();
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None)?;

            let info = vk::CommandPoolCreateInfo::default().queue_family_index(queue_family);
            let pool = device.create_command_pool(&info, None)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            let memory = instance.get_physical_device_memory_properties(physical);
            let color = Image::new(&device, &memory, size, vk::Format::R8G8B8A8_SRGB)?;
            let depth = Image::new(&device, &memory, size, depth_format)?;
            let (layout, pipeline) =
                pipeline(&device, size, [color.format, depth.format], reversed)?;
            let queue = device.get_device_queue(queue_family, 0);
            Ok(Self {
                physical,
                device,
                setup,
                queue,
                queue_family,
                size,
                color,
                depth,
                reversed,
                commands,
                pool,
                layout,
                pipeline,
            })
        }
    }

    /// Records a pass over both images. With `clear`, it discards what they held.
    ///
    /// # Safety
    ///
    /// `commands` is recording. Without `clear`, the images are in their layouts.
    pub unsafe fn draw(&self, clear: Option<Vec4>, quads: &[(Mat4, Vec4)]) {
        let (device, commands) = (&self.device, self.commands);
        let load =
            if clear.is_some() { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let attachment = |image: &Image, value| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view)
                .image_layout(image.layout)
                .load_op(load)
                .clear_value(value)
        };
        let color = vk::ClearColorValue { float32: clear.unwrap_or_default().to_array() };
        let depth_stencil =
            vk::ClearDepthStencilValue { depth: if self.reversed { 0.0 } else { 1.0 }, stencil: 0 };
        let (color, depth) = (
            [attachment(&self.color, vk::ClearValue { color })],
            attachment(&self.depth, vk::ClearValue { depth_stencil }),
        );
        let info = vk::RenderingInfo::default()
            .render_area(area(self.size))
            .layer_count(1)
            .color_attachments(&color)
            .depth_attachment(&depth);
        let fresh = [&self.color, &self.depth].map(|image| {
            vk::ImageMemoryBarrier2::default()
                .dst_stage_mask(vk::PipelineStageFlags2::ALL_GRAPHICS)
                .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
                .new_layout(image.layout)
                .image(image.raw)
                .subresource_range(image.range)
        });
        // SAFETY: the caller vouches for the buffer and the layouts.
        unsafe {
            if clear.is_some() {
                device.cmd_pipeline_barrier2(
                    commands,
                    &vk::DependencyInfo::default().image_memory_barriers(&fresh),
                );
            }
            device.cmd_begin_rendering(commands, &info);
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, self.pipeline);
            for (to_clip, color) in quads {
                let bytes = [bytemuck::bytes_of(to_clip), bytemuck::bytes_of(color)].concat();
                device.cmd_push_constants(
                    commands,
                    self.layout,
                    vk::ShaderStageFlags::VERTEX,
                    0,
                    &bytes,
                );
                device.cmd_draw(commands, 4, 1, 0, 0);
            }
            device.cmd_end_rendering(commands);
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // SAFETY: massdraw lets go of the host only when the GPU has finished all its work.
        unsafe {
            for image in [&self.color, &self.depth] {
                self.device.destroy_image_view(image.view, None);
                self.device.destroy_image(image.raw, None);
                self.device.free_memory(image.memory, None);
            }
            self.device.destroy_pipeline(self.pipeline, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
        }
    }
}

impl Image {
    fn new(
        device: &ash::Device,
        memory: &vk::PhysicalDeviceMemoryProperties,
        size: [u32; 2],
        format: vk::Format,
    ) -> Result<Self> {
        use vk::ImageAspectFlags as Aspect;
        // massdraw samples the depth, and the example reads the colour back.
        let depth = |aspects| {
            (
                aspects,
                Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            )
        };
        let (aspects, usage, layout) = match format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => depth(Aspect::DEPTH),
            vk::Format::D24_UNORM_S8_UINT | vk::Format::D32_SFLOAT_S8_UINT => {
                depth(Aspect::DEPTH | Aspect::STENCIL)
            }
            _ => (
                Aspect::COLOR,
                Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
        };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspects).level_count(1).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(area(size).extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        // SAFETY: the memory meets the image's requirements, and the view matches the image.
        unsafe {
            let raw = device.create_image(&info, None)?;
            let needs = device.get_image_memory_requirements(raw);
            let suits = |index: &u32| {
                let flags = memory.memory_types[*index as usize].property_flags;
                needs.memory_type_bits >> index & 1 == 1
                    && flags.contains(vk::MemoryPropertyFlags::DEVICE_LOCAL)
            };
            let index =
                (0..memory.memory_type_count).find(suits).ok_or("no memory suits the image")?;
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(index);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_image_memory(raw, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(raw)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            Ok(Self {
                raw,
                format,
                usage,
                layout,
                range,
                memory,
                view: device.create_image_view(&info, None)?,
            })
        }
    }
}

fn area([width, height]: [u32; 2]) -> vk::Rect2D {
    vk::Extent2D { width, height }.into()
}

fn pipeline(
    device: &ash::Device,
    size: [u32; 2],
    [color, depth]: [vk::Format; 2],
    reversed: bool,
) -> Result<(vk::PipelineLayout, vk::Pipeline)> {
    let stage = |stage, flags, text| -> Result<_> {
        let spirv =
            Source::from_text("quad.glsl", text)?.compile(stage, &CompileOptions::default())?;
        let words = bytemuck::pod_collect_to_vec(spirv.bytes());
        // SAFETY: the compiler's output is valid.
        let module = unsafe {
            device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)
        }?;
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(flags).module(module).name(c"main"))
    };
    let stages = [
        stage(Stage::Vertex, vk::ShaderStageFlags::VERTEX, include_str!("quad.vert"))?,
        stage(Stage::Fragment, vk::ShaderStageFlags::FRAGMENT, include_str!("quad.frag"))?,
    ];
    let push =
        [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::VERTEX, offset: 0, size: 80 }];
    let (colors, scissors) = ([color], [area(size)]);
    let viewports =
        [vk::Viewport::default().width(size[0] as f32).height(size[1] as f32).max_depth(1.0)];
    let written = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let nearer = if reversed { vk::CompareOp::GREATER } else { vk::CompareOp::LESS };

    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&colors)
        .depth_attachment_format(depth);
    let input = vk::PipelineVertexInputStateCreateInfo::default();
    let strip = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let test = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(nearer);
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&written);
    // SAFETY: the state is complete, and a pipeline does not need its modules once it is made.
    unsafe {
        let layout = device.create_pipeline_layout(
            &vk::PipelineLayoutCreateInfo::default().push_constant_ranges(&push),
            None,
        )?;
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&strip)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&test)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut formats);
        let made = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        stages.iter().for_each(|stage| device.destroy_shader_module(stage.module, None));
        Ok((layout, made.map_err(|(_, error)| error)?[0]))
    }
}
