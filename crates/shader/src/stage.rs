//! The parts of a pipeline that compute and graphics share.

use std::ffi::CString;
use std::sync::Arc;

use ash::vk;
use massdraw_device::{Device, Recording, Scratch};
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};

use crate::descriptors::Write;
use crate::pipeline_cache::PipelineCache;
use crate::{Bindings, Error, Interface, Result, Shader};

/// One stage of an [`Interface`] as a Vulkan module, ready to go into a pipeline.
pub struct StageModule {
    device: Device,
    raw: vk::ShaderModule,
    stage: vk::ShaderStageFlags,
    entry: CString,
    constant_entries: Vec<vk::SpecializationMapEntry>,
    constant_values: Vec<u32>,
}

impl Interface {
    /// A module for each stage, with 32-bit specialization constants set by name.
    pub fn modules(&self, constants: &[(&str, u32)]) -> Result<Vec<StageModule>> {
        let known =
            || self.shaders.iter().flat_map(|it| &it.0.constants).map(|(name, _)| name.as_str());
        if let Some((name, _)) = constants.iter().find(|(name, _)| !known().any(|it| it == *name)) {
            return Err(Error::unknown("specialization constant", name, known()));
        }
        self.shaders.iter().map(|shader| self.module(shader, constants)).collect()
    }

    fn module(&self, shader: &Shader, constants: &[(&str, u32)]) -> Result<StageModule> {
        let (mut constant_entries, mut constant_values) = (Vec::new(), Vec::new());
        for (name, constant_id) in &shader.0.constants {
            if let Some((_, value)) = constants.iter().find(|(given, _)| given == name) {
                let offset = 4 * constant_values.len() as u32;
                constant_entries.push(vk::SpecializationMapEntry {
                    constant_id: *constant_id,
                    offset,
                    size: 4,
                });
                constant_values.push(*value);
            }
        }
        let entry =
            CString::new(shader.0.entry.as_str()).map_err(|it| Error::BadSpirv(it.to_string()))?;
        let words = self.renumbered(shader).assemble();
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        // SAFETY: shader code is trusted.
        let raw =
            self.device.check(unsafe { self.device.raw().create_shader_module(&info, None) })?;
        let (device, stage) = (self.device.clone(), shader.stage().raw());
        Ok(StageModule { device, raw, stage, entry, constant_entries, constant_values })
    }

    /// The shader's module, with each resource at its binding in this interface.
    fn renumbered(&self, shader: &Shader) -> Module {
        let mut module = shader.0.module.clone();
        for declaration in shader.declarations() {
            let binding = self.declarations.iter().position(|it| it.name() == declaration.name());
            let binding = binding.expect("the interface holds every stage's declarations") as u32;
            for (decoration, value) in
                [(Decoration::DescriptorSet, 0), (Decoration::Binding, binding)]
            {
                let mut operands =
                    vec![Operand::IdRef(declaration.variable), Operand::Decoration(decoration)];
                module.annotations.retain(|it| !it.operands.starts_with(&operands));
                operands.push(Operand::LiteralBit32(value));
                module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
            }
        }
        module
    }
}

impl StageModule {
    /// The constants, for [`info`](Self::info).
    pub fn specialization(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default()
            .map_entries(&self.constant_entries)
            .data(bytemuck::cast_slice(&self.constant_values))
    }

    /// The stage as pipeline creation takes it.
    pub fn info<'a>(
        &'a self,
        constants: &'a vk::SpecializationInfo<'a>,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.stage)
            .module(self.raw)
            .name(&self.entry)
            .specialization_info(constants)
    }
}

impl Drop for StageModule {
    fn drop(&mut self) {
        // SAFETY: pipelines do not need their modules once they are made.
        unsafe { self.device.raw().destroy_shader_module(self.raw, None) };
    }
}

/// What a recording bound last, so that a run of dispatches or draws does not bind it again.
/// The recording keeps all of it, so no handle here can have been reused.
#[derive(Default)]
struct LastBound {
    pipeline: vk::Pipeline,
    descriptors: Vec<Write>,
}

impl Scratch for LastBound {
    fn reset(&mut self) {
        *self = Self::default();
    }
}

/// An owned `VkPipeline` of either kind.
pub struct Pipeline {
    raw: vk::Pipeline,
    bind_point: vk::PipelineBindPoint,
    interface: Arc<Interface>,
}

impl Pipeline {
    /// Takes ownership of the one pipeline that `create` makes, through the cache that it is given.
    ///
    /// # Safety
    ///
    /// The pipeline is made on the interface's device, with its layout, for `bind_point`.
    pub unsafe fn create(
        interface: &Arc<Interface>,
        bind_point: vk::PipelineBindPoint,
        create: impl FnOnce(
            vk::PipelineCache,
        ) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<Arc<Self>> {
        let cache = PipelineCache::open(interface)?;
        let made = create(cache.raw).map_err(|(_, error)| error);
        let raw = interface.device.check(made)?[0];
        cache.save();
        Ok(Arc::new(Self { raw, bind_point, interface: interface.clone() }))
    }

    /// What the pipeline's shaders declare.
    pub fn interface(&self) -> &Arc<Interface> {
        &self.interface
    }

    /// Records the binding of this pipeline and of `bindings`, and keeps them all until they have run.
    /// Returns false if the pipeline was bound already.
    pub fn bind(self: &Arc<Self>, recording: &mut Recording, bindings: &Bindings) -> Result<bool> {
        let device = &self.interface.device;
        recording.device().require_same(device)?;
        if !Arc::ptr_eq(bindings.interface(), &self.interface) {
            return Err(Error::WrongInterface);
        }
        let mut last = std::mem::take(recording.scratch::<LastBound>());
        let is_new = last.pipeline != self.raw;
        if is_new {
            last = LastBound { pipeline: self.raw, descriptors: Vec::new() };
            recording.keep(self.clone());
            // SAFETY: the pipeline is of this device, for this bind point, and is kept.
            unsafe { device.raw().cmd_bind_pipeline(recording.raw(), self.bind_point, self.raw) };
        }
        bindings.record(recording, self.bind_point, &mut last.descriptors)?;
        *recording.scratch() = last;
        Ok(is_new)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: recordings that use the pipeline hold it until they have run.
        unsafe { self.interface.device.raw().destroy_pipeline(self.raw, None) };
    }
}
