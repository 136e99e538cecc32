use std::ffi::CString;

use ash::vk;
use massdraw_device::Device;
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};

use crate::{Error, Interface, Result, Shader};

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
        let raw = self.device.create(|raw| unsafe { raw.create_shader_module(&info, None) })?;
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
