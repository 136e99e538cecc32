use ash::{ext, khr, vk};

use crate::{DeviceSetup, Error, Result};

/// What a device can do beyond the baseline.
///
/// Whatever an adapter offers is enabled, unless [`GpuOptions::without`](crate::GpuOptions::without)
/// names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// 64-bit integers in shaders.
    pub int64: bool,
    /// Atomics on 64-bit integers in buffers.
    pub int64_atomics: bool,
    /// Fragment shaders can write to buffers and textures.
    pub fragment_stores: bool,
    /// Fragment shaders can read `gl_PrimitiveID`, which Vulkan ties to geometry shaders.
    pub primitive_id: bool,
    /// Many indirect draws per call, each with its number and first instance, and 32-bit indices.
    pub multi_draw_indirect: bool,
    /// The number of indirect draws can come from a buffer.
    pub draw_indirect_count: bool,
    /// Shaders can read storage images that declare no format.
    pub read_without_format: bool,
    /// Textures in the BC formats.
    pub block_compression: bool,
    /// `VK_EXT_conditional_rendering`: the GPU can decide whether a target is cleared.
    pub conditional_rendering: bool,
    /// Presenting to windows.
    pub swapchain: bool,
}

impl Features {
    /// The names of the features that can be switched off.
    pub const OPTIONAL: [&str; 9] = [
        "int64",
        "int64_atomics",
        "fragment_stores",
        "primitive_id",
        "multi_draw_indirect",
        "draw_indirect_count",
        "read_without_format",
        "block_compression",
        "conditional_rendering",
    ];
}

impl DeviceSetup {
    /// The optional features that are switched on.
    pub fn features(&self) -> Features {
        let on = self.clone().switches().map(|flags| flags.iter().all(|flag| **flag == vk::TRUE));
        Features {
            int64: on[0],
            int64_atomics: on[0] && on[1],
            fragment_stores: on[2],
            primitive_id: on[3],
            multi_draw_indirect: on[4],
            draw_indirect_count: on[5],
            read_without_format: on[6],
            block_compression: on[7],
            conditional_rendering: on[8] && self.has(ext::conditional_rendering::NAME),
            swapchain: self.has(khr::swapchain::NAME),
        }
    }

    /// Switches off one of [`Features::OPTIONAL`], with all the Vulkan features behind it.
    pub fn switch_off(&mut self, name: &str) -> Result<()> {
        let mut all = Features::OPTIONAL.into_iter().zip(self.switches());
        let found = all.find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (_, flags) = found.ok_or_else(|| Error::UnknownFeature(name.to_owned()))?;
        flags.into_iter().for_each(|flag| *flag = vk::FALSE);
        drop(all);

        self.v12.shader_buffer_int64_atomics &= self.core.shader_int64;
        self.v12.shader_shared_int64_atomics &= self.v12.shader_buffer_int64_atomics;
        self.v11.multiview_geometry_shader &= self.core.geometry_shader;
        if self.conditional.conditional_rendering == vk::FALSE {
            self.extensions.retain(|&it| it != ext::conditional_rendering::NAME);
        }
        Ok(())
    }

    /// The Vulkan features behind each of [`Features::OPTIONAL`].
    pub(crate) fn switches(&mut self) -> [Vec<&mut vk::Bool32>; Features::OPTIONAL.len()] {
        let Self { core, v11, v12, conditional, .. } = self;
        [
            vec![&mut core.shader_int64],
            vec![&mut v12.shader_buffer_int64_atomics],
            vec![&mut core.fragment_stores_and_atomics],
            vec![&mut core.geometry_shader],
            vec![
                &mut core.multi_draw_indirect,
                &mut core.draw_indirect_first_instance,
                &mut core.full_draw_index_uint32,
                &mut v11.shader_draw_parameters,
            ],
            vec![&mut v12.draw_indirect_count],
            vec![&mut core.shader_storage_image_read_without_format],
            vec![&mut core.texture_compression_bc],
            vec![&mut conditional.conditional_rendering],
        ]
    }
}
