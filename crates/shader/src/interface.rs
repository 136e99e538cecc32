use std::sync::Arc;

use ash::vk;
use massdraw_device::Device;
use rustc_hash::FxHashMap;

use crate::implied_sampler::ImpliedSampler;
use crate::uniform::{Field, fields};
use crate::{Declaration, DeclarationKind, Error, Result, Shader, Stage, UniformShape};

/// Vulkan states no limit, and drivers hang or crash on a huge array. This is NVIDIA's for a thread.
const MOST_PRIVATE_BYTES: u32 = 512 << 10;

/// All that the stages of a pipeline declare, joined by name, and its Vulkan layout.
pub struct Interface {
    pub(crate) device: Device,
    pub(crate) shaders: Vec<Shader>,
    /// A declaration's index is its binding number in set 0.
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) uniforms: FxHashMap<String, Vec<(Block, Field)>>,
    /// For each declaration that is a sampler, what its name says.
    pub(crate) implied_samplers: Vec<Option<ImpliedSampler>>,
    pub(crate) push_size: u32,
    pub(crate) stages: vk::ShaderStageFlags,
    pub(crate) layout: vk::PipelineLayout,
    set_layout: vk::DescriptorSetLayout,
}

/// The block that holds a uniform.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Block {
    Push,
    Declaration(usize),
}

impl Interface {
    /// Joins `shaders`. Stages that declare the same name share one resource.
    pub fn new(device: &Device, shaders: &[&Shader]) -> Result<Arc<Self>> {
        let mut interface = Self {
            device: device.clone(),
            shaders: shaders.iter().map(|&shader| shader.clone()).collect(),
            declarations: Vec::new(),
            uniforms: FxHashMap::default(),
            implied_samplers: Vec::new(),
            push_size: 0,
            stages: vk::ShaderStageFlags::empty(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
        };
        shaders.iter().try_for_each(|shader| interface.add(shader))?;
        let all = &interface.declarations;
        interface.implied_samplers = all.iter().map(|it| ImpliedSampler::of(it, all)).collect();
        interface.check_limits()?;
        interface.create_layouts()?;
        Ok(Arc::new(interface))
    }

    /// The device that the interface is for.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The resources of all stages.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// The name and type of each uniform and push constant, in no order.
    pub fn uniforms(&self) -> impl Iterator<Item = (&str, UniformShape)> {
        self.uniforms.iter().map(|(name, places)| (name.as_str(), places[0].1.shape))
    }

    /// The Vulkan pipeline layout.
    pub fn raw_layout(&self) -> vk::PipelineLayout {
        self.layout
    }

    fn add(&mut self, shader: &Shader) -> Result<()> {
        shader.require_features(&self.device)?;
        let limits = self.device.limits().core;
        let what = || "the size in bytes of a thread's own variable".to_owned();
        Error::check_limit(what, shader.0.private_bytes, MOST_PRIVATE_BYTES)?;
        self.stages |= shader.stage().raw();
        let mut blocks = Vec::new();
        if let Some(ty) = &shader.0.push_constants {
            let what = || "the size of the push constants in bytes".to_owned();
            Error::check_limit(what, ty.size().into(), limits.max_push_constants_size)?;
            self.push_size = self.push_size.max(ty.size().next_multiple_of(4));
            blocks.push((Block::Push, ty));
        }
        for declaration in shader.declarations() {
            if let Some(known) =
                self.declarations.iter_mut().find(|it| it.name() == declaration.name())
            {
                if known.kind != declaration.kind {
                    return Err(Error::BadSpirv(format!(
                        "`{}` is declared in two ways",
                        known.name()
                    )));
                }
                known.used |= declaration.used;
                continue;
            }
            if let DeclarationKind::Uniforms(ty) = &declaration.kind {
                let what = || format!("the size of `{}` in bytes", declaration.name());
                Error::check_limit(what, ty.size().into(), limits.max_uniform_buffer_range)?;
                blocks.push((Block::Declaration(self.declarations.len()), ty));
            }
            self.declarations.push(declaration.clone());
        }
        for (block, ty) in blocks {
            fields("", 0, ty, &mut |name, field| {
                let places = self.uniforms.entry(name).or_default();
                if !places
                    .iter()
                    .any(|(known, place)| *known == block && place.offsets == field.offsets)
                {
                    places.push((block, field));
                }
            });
        }
        Ok(())
    }

    fn check_limits(&self) -> Result<()> {
        use vk::DescriptorType as Kind;
        let limits = self.device.limits();
        let core = &limits.core;
        let used = || self.declarations.iter().filter(|it| it.used);
        let what = |what: &'static str| move || format!("the number of {what}");
        Error::check_limit(what("resources"), used().count() as u64, limits.max_push_descriptors)?;
        let combined = Kind::COMBINED_IMAGE_SAMPLER;
        for (name, kinds, limit) in [
            ("buffers", &[Kind::STORAGE_BUFFER][..], core.max_per_stage_descriptor_storage_buffers),
            (
                "uniform blocks",
                &[Kind::UNIFORM_BUFFER],
                core.max_per_stage_descriptor_uniform_buffers,
            ),
            (
                "writable textures",
                &[Kind::STORAGE_IMAGE],
                core.max_per_stage_descriptor_storage_images,
            ),
            (
                "textures",
                &[Kind::SAMPLED_IMAGE, combined],
                core.max_per_stage_descriptor_sampled_images,
            ),
            ("samplers", &[Kind::SAMPLER, combined], core.max_per_stage_descriptor_samplers),
        ] {
            let count = used().filter(|it| kinds.contains(&it.kind.raw())).count();
            Error::check_limit(what(name), count as u64, limit)?;
        }
        Ok(())
    }

    fn create_layouts(&mut self) -> Result<()> {
        let used = self.declarations.iter().zip(0..).filter(|(declaration, _)| declaration.used);
        let bindings: Vec<_> = used
            .map(|(declaration, binding)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(binding)
                    .descriptor_type(declaration.kind.raw())
                    .descriptor_count(1)
                    .stage_flags(self.stages)
            })
            .collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default()
            .flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR)
            .bindings(&bindings);
        let device = &self.device;
        // SAFETY: the bindings are distinct and within the device's limits.
        self.set_layout =
            device.create(|raw| unsafe { raw.create_descriptor_set_layout(&info, None) })?;

        let push =
            vk::PushConstantRange { stage_flags: self.stages, offset: 0, size: self.push_size };
        let push = (self.push_size > 0).then_some(push);
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(std::slice::from_ref(&self.set_layout))
            .push_constant_ranges(push.as_slice());
        // SAFETY: the set layout is live, and the push constants are within the limit.
        self.layout = device.create(|raw| unsafe { raw.create_pipeline_layout(&info, None) })?;
        Ok(())
    }
}

impl Drop for Interface {
    fn drop(&mut self) {
        // SAFETY: pipelines hold their interface, and recordings hold their pipelines.
        unsafe {
            self.device.raw().destroy_pipeline_layout(self.layout, None);
            self.device.raw().destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

impl Stage {
    pub(crate) fn raw(self) -> vk::ShaderStageFlags {
        match self {
            Self::Compute => vk::ShaderStageFlags::COMPUTE,
            Self::Vertex => vk::ShaderStageFlags::VERTEX,
            Self::Fragment => vk::ShaderStageFlags::FRAGMENT,
        }
    }
}

impl DeclarationKind {
    pub(crate) fn raw(&self) -> vk::DescriptorType {
        match self {
            Self::Buffer(_) => vk::DescriptorType::STORAGE_BUFFER,
            Self::Uniforms(_) => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Texture { with_sampler: true, .. } => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::Texture { .. } => vk::DescriptorType::SAMPLED_IMAGE,
            Self::StorageTexture { .. } => vk::DescriptorType::STORAGE_IMAGE,
            Self::Sampler => vk::DescriptorType::SAMPLER,
        }
    }
}
