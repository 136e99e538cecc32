//! Refuses a shader that needs a feature which the device was made without.

use ash::vk;
use massdraw_device::{Device, DeviceSetup};
use rspirv::dr::Operand;
use rspirv::spirv::Capability;

use crate::{Result, Shader, Stage};

impl Shader {
    pub(crate) fn require_features(&self, device: &Device) -> Result<()> {
        let setup = device.setup();
        let operands = self.0.module.capabilities.iter().flat_map(|it| &it.operands);
        let capabilities = operands.filter_map(|operand| match operand {
            Operand::Capability(capability) => feature_of(device, *capability),
            _ => None,
        });
        let writes = self.declarations().iter().any(|it| it.used && it.writable);
        let stores = match self.stage() {
            Stage::Fragment if writes => {
                Some((setup.core.fragment_stores_and_atomics, "fragmentStoresAndAtomics"))
            }
            Stage::Vertex if writes => Some((
                setup.core.vertex_pipeline_stores_and_atomics,
                "vertexPipelineStoresAndAtomics",
            )),
            _ => None,
        };
        let needs = capabilities.chain(stores).map(|(flag, name)| (flag == vk::TRUE, name));
        Ok(device.require(&needs.collect::<Vec<_>>())?)
    }
}

/// From the table of capabilities in the specification's "Vulkan Environment for SPIR-V".
fn feature_of(device: &Device, capability: Capability) -> Option<(vk::Bool32, &'static str)> {
    use Capability as C;
    use vk::SubgroupFeatureFlags as Subgroup;
    let DeviceSetup { core, v11, v12, v13, .. } = device.setup();
    let subgroup = |flag, name| (device.limits().subgroup_operations.contains(flag).into(), name);
    Some(match capability {
        C::Geometry => (core.geometry_shader, "geometryShader"),
        C::Float64 => (core.shader_float64, "shaderFloat64"),
        C::Float16 => (v12.shader_float16, "shaderFloat16"),
        C::Int64 => (core.shader_int64, "shaderInt64"),
        C::Int16 => (core.shader_int16, "shaderInt16"),
        C::Int8 => (v12.shader_int8, "shaderInt8"),
        C::Int64Atomics => (v12.shader_buffer_int64_atomics, "shaderBufferInt64Atomics"),
        C::StorageBuffer16BitAccess => {
            (v11.storage_buffer16_bit_access, "storageBuffer16BitAccess")
        }
        C::StorageBuffer8BitAccess => (v12.storage_buffer8_bit_access, "storageBuffer8BitAccess"),
        C::ImageGatherExtended => (core.shader_image_gather_extended, "shaderImageGatherExtended"),
        C::ClipDistance => (core.shader_clip_distance, "shaderClipDistance"),
        C::CullDistance => (core.shader_cull_distance, "shaderCullDistance"),
        C::SampleRateShading => (core.sample_rate_shading, "sampleRateShading"),
        C::DrawParameters => (v11.shader_draw_parameters, "shaderDrawParameters"),
        C::VulkanMemoryModel => (v12.vulkan_memory_model, "vulkanMemoryModel"),
        C::DemoteToHelperInvocation => {
            (v13.shader_demote_to_helper_invocation, "shaderDemoteToHelperInvocation")
        }
        C::GroupNonUniformVote => subgroup(Subgroup::VOTE, "subgroup votes"),
        C::GroupNonUniformBallot => subgroup(Subgroup::BALLOT, "subgroup ballots"),
        C::GroupNonUniformArithmetic => subgroup(Subgroup::ARITHMETIC, "subgroup arithmetic"),
        C::GroupNonUniformShuffle => subgroup(Subgroup::SHUFFLE, "subgroup shuffles"),
        C::GroupNonUniformShuffleRelative => {
            subgroup(Subgroup::SHUFFLE_RELATIVE, "relative subgroup shuffles")
        }
        C::GroupNonUniformClustered => subgroup(Subgroup::CLUSTERED, "subgroup clusters"),
        C::GroupNonUniformQuad => subgroup(Subgroup::QUAD, "subgroup quads"),
        _ => return None,
    })
}
