use std::ffi::CStr;

use ash::{ext, khr, vk};

use crate::Result;
use crate::instance::{Instance, lists};

const REQUIRED_EXTENSIONS: [(&CStr, &str); 2] = [
    (khr::push_descriptor::NAME, "VK_KHR_push_descriptor"),
    (ext::robustness2::NAME, "VK_EXT_robustness2"),
];

/// What a device can do beyond the baseline. Whatever it offers is enabled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Features {
    /// 64-bit integers, with atomics on buffers.
    pub int64_atomics: bool,
    /// Fragment shaders can read `gl_PrimitiveID` and write to buffers.
    pub fragment_ids_and_stores: bool,
    /// Many indirect draws per call, each with its number and first instance, 32-bit indices,
    /// and a count from a buffer.
    pub multi_draw_indirect: bool,
    /// Shaders can read storage images that declare no format.
    pub read_without_format: bool,
    /// Textures in the BC formats.
    pub block_compression: bool,
    /// `VK_EXT_conditional_rendering`: the GPU can decide whether a target is cleared.
    pub conditional_rendering: bool,
    /// Presenting to windows.
    pub swapchain: bool,
}

/// All that an adapter offers, in the form in which device creation takes it.
#[derive(Default)]
pub(crate) struct Offer {
    core: vk::PhysicalDeviceFeatures,
    v11: vk::PhysicalDeviceVulkan11Features<'static>,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    v13: vk::PhysicalDeviceVulkan13Features<'static>,
    robustness: vk::PhysicalDeviceRobustness2FeaturesEXT<'static>,
    conditional: vk::PhysicalDeviceConditionalRenderingFeaturesEXT<'static>,
    extensions: Vec<&'static CStr>,
    /// The parts of the baseline that are missing.
    pub lacks: Vec<&'static str>,
}

impl Offer {
    pub fn query(instance: &Instance, physical: vk::PhysicalDevice, api: u32) -> Result<Self> {
        let mut offer = Self::default();
        if api < vk::API_VERSION_1_3 {
            offer.lacks.push("Vulkan 1.3");
            return Ok(offer);
        }
        // SAFETY: `physical` came from this instance.
        let offered = unsafe { instance.raw.enumerate_device_extension_properties(physical) }?;
        for (name, text) in REQUIRED_EXTENSIONS {
            offer.extensions.push(name);
            offer.lacks.extend((!lists(&offered, name)).then_some(text));
        }
        if !offer.lacks.is_empty() {
            return Ok(offer);
        }
        if instance.extensions.contains(&khr::surface::NAME)
            && lists(&offered, khr::swapchain::NAME)
        {
            offer.extensions.push(khr::swapchain::NAME);
        }
        // The specification requires the first wherever it is offered.
        let optional = [khr::portability_subset::NAME, ext::conditional_rendering::NAME];
        offer.extensions.extend(optional.into_iter().filter(|name| lists(&offered, name)));

        let mut chain = offer.chain();
        // SAFETY: the adapter supports every structure in the chain.
        unsafe { instance.raw.get_physical_device_features2(physical, &mut chain) };
        offer.core = chain.features;
        // These serve capture tools and protected content, and can cost speed.
        offer.v11.protected_memory = vk::FALSE;
        offer.v12.buffer_device_address_capture_replay = vk::FALSE;
        offer.v12.buffer_device_address_multi_device = vk::FALSE;

        let baseline = [
            (offer.v12.scalar_block_layout, "scalarBlockLayout"),
            (offer.v12.buffer_device_address, "bufferDeviceAddress"),
            (offer.robustness.robust_buffer_access2, "robustBufferAccess2"),
            (offer.robustness.null_descriptor, "nullDescriptor"),
        ];
        offer.lacks.extend(baseline.iter().filter(|(has, _)| *has == 0).map(|(_, name)| *name));
        Ok(offer)
    }

    pub fn features(&self) -> Features {
        let all = |flags: &[vk::Bool32]| flags.iter().all(|&flag| flag == vk::TRUE);
        let Self { core, v12, .. } = self;
        Features {
            int64_atomics: all(&[core.shader_int64, v12.shader_buffer_int64_atomics]),
            fragment_ids_and_stores: all(&[core.geometry_shader, core.fragment_stores_and_atomics]),
            multi_draw_indirect: all(&[
                core.multi_draw_indirect,
                core.draw_indirect_first_instance,
                core.full_draw_index_uint32,
                v12.draw_indirect_count,
                self.v11.shader_draw_parameters,
            ]),
            read_without_format: all(&[core.shader_storage_image_read_without_format]),
            block_compression: all(&[core.texture_compression_bc]),
            conditional_rendering: all(&[self.conditional.conditional_rendering]),
            swapchain: self.extensions.contains(&khr::swapchain::NAME),
        }
    }

    /// Creates a device with all of the offer enabled, and one queue.
    pub fn open(
        mut self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        queue_family: u32,
    ) -> Result<ash::Device> {
        let names: Vec<_> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let mut chain = self.chain();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .push_next(&mut chain);
        // SAFETY: only what the adapter offered is enabled, and `info` outlives the call.
        Ok(unsafe { instance.raw.create_device(physical, &info, None) }?)
    }

    fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        // An earlier chain's links dangle once the offer has moved.
        self.v11.p_next = std::ptr::null_mut();
        self.v12.p_next = std::ptr::null_mut();
        self.v13.p_next = std::ptr::null_mut();
        self.robustness.p_next = std::ptr::null_mut();
        self.conditional.p_next = std::ptr::null_mut();
        let chain = vk::PhysicalDeviceFeatures2::default()
            .features(self.core)
            .push_next(&mut self.v11)
            .push_next(&mut self.v12)
            .push_next(&mut self.v13)
            .push_next(&mut self.robustness);
        if self.extensions.contains(&ext::conditional_rendering::NAME) {
            chain.push_next(&mut self.conditional)
        } else {
            chain
        }
    }
}
