use std::ffi::CStr;

use ash::{ext, khr, vk};

use crate::instance::{lists, lock_loader};
use crate::{Error, Result, adapter};

const REQUIRED_EXTENSIONS: [(&CStr, &str); 2] = [
    (khr::push_descriptor::NAME, "VK_KHR_push_descriptor"),
    (ext::robustness2::NAME, "VK_EXT_robustness2"),
];

/// The features and extensions that a Vulkan device is made with. No `p_next` is ever followed.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DeviceSetup {
    /// The features of Vulkan 1.0.
    pub core: vk::PhysicalDeviceFeatures,
    /// The features of Vulkan 1.1.
    pub v11: vk::PhysicalDeviceVulkan11Features<'static>,
    /// The features of Vulkan 1.2.
    pub v12: vk::PhysicalDeviceVulkan12Features<'static>,
    /// The features of Vulkan 1.3.
    pub v13: vk::PhysicalDeviceVulkan13Features<'static>,
    /// The features of `VK_EXT_robustness2`.
    pub robustness: vk::PhysicalDeviceRobustness2FeaturesEXT<'static>,
    /// The features of `VK_EXT_conditional_rendering`.
    pub conditional: vk::PhysicalDeviceConditionalRenderingFeaturesEXT<'static>,
    /// The features of `VK_KHR_portability_subset`.
    pub portability: vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>,
    /// The device extensions.
    pub extensions: Vec<&'static CStr>,
}

impl DeviceSetup {
    /// What to make a device with for [`Gpu::adopt`](crate::Gpu::adopt): the baseline, and what
    /// the adapter offers of all else that massdraw uses. Fails if it lacks a part of the baseline.
    ///
    /// # Safety
    ///
    /// `physical` is of `instance`, which was made for Vulkan 1.3 or later.
    pub unsafe fn wanted(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<Self> {
        // SAFETY: the caller vouches for the handles.
        let ((mut offered, lacks), properties) = unsafe {
            (
                Self::query(instance, physical, false)?,
                instance.get_physical_device_properties(physical),
            )
        };
        if !lacks.is_empty() {
            return Err(Error::Unsupported { adapter: adapter::name(&properties), lacks });
        }
        let (extensions, portability) = (offered.extensions.clone(), offered.portability);
        let mut wanted = Self { extensions, portability, ..Self::default() };
        wanted.baseline().into_iter().for_each(|(flag, _)| *flag = vk::TRUE);
        let copy = |(to, from): (&mut vk::Bool32, &mut vk::Bool32)| *to = *from;
        wanted
            .switches()
            .into_iter()
            .flatten()
            .zip(offered.switches().into_iter().flatten())
            .for_each(copy);
        wanted.for_shaders().into_iter().zip(offered.for_shaders()).for_each(copy);
        Ok(wanted)
    }

    /// All that an adapter offers and massdraw or a shader can use, and what it lacks of the baseline.
    ///
    /// # Safety
    ///
    /// `physical` is of `instance`, which was made for Vulkan 1.3 or later.
    pub(crate) unsafe fn query(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        presents: bool,
    ) -> Result<(Self, Vec<&'static str>)> {
        let mut setup = Self::default();
        // SAFETY: the caller vouches for the handles.
        let (api, offered) = unsafe {
            (
                instance.get_physical_device_properties(physical).api_version,
                instance.enumerate_device_extension_properties(physical)?,
            )
        };
        if api < vk::API_VERSION_1_3 {
            return Ok((setup, vec!["Vulkan 1.3"]));
        }
        // The specification requires the portability subset wherever it is offered.
        let wanted = (REQUIRED_EXTENSIONS.into_iter().map(|(name, _)| name))
            .chain([khr::portability_subset::NAME, ext::conditional_rendering::NAME])
            .chain(presents.then_some(khr::swapchain::NAME));
        setup.extensions.extend(wanted.filter(|name| lists(&offered, name)));

        let mut chain = setup.chain();
        // SAFETY: the adapter supports every structure in the chain.
        unsafe { instance.get_physical_device_features2(physical, &mut chain) };
        setup.core = chain.features;
        // These serve capture tools and protected content, and can cost speed.
        setup.v11.protected_memory = vk::FALSE;
        setup.v12.buffer_device_address_capture_replay = vk::FALSE;
        setup.v12.buffer_device_address_multi_device = vk::FALSE;
        let lacks = setup.lacks();
        Ok((setup, lacks))
    }

    /// Links the features, for the `p_next` of a `VkDeviceCreateInfo`.
    pub fn chain(&mut self) -> vk::PhysicalDeviceFeatures2<'_> {
        // An earlier chain's links dangle once the setup has moved.
        self.v11.p_next = std::ptr::null_mut();
        self.v12.p_next = std::ptr::null_mut();
        self.v13.p_next = std::ptr::null_mut();
        self.robustness.p_next = std::ptr::null_mut();
        self.conditional.p_next = std::ptr::null_mut();
        self.portability.p_next = std::ptr::null_mut();
        let [robustness, conditional, portability] = [
            ext::robustness2::NAME,
            ext::conditional_rendering::NAME,
            khr::portability_subset::NAME,
        ]
        .map(|name| self.has(name));
        let mut chain = vk::PhysicalDeviceFeatures2::default()
            .features(self.core)
            .push_next(&mut self.v11)
            .push_next(&mut self.v12)
            .push_next(&mut self.v13);
        if robustness {
            chain = chain.push_next(&mut self.robustness);
        }
        if conditional {
            chain = chain.push_next(&mut self.conditional);
        }
        if portability {
            chain = chain.push_next(&mut self.portability);
        }
        chain
    }

    /// The parts of the baseline that are missing, by Vulkan's names.
    pub(crate) fn lacks(&self) -> Vec<&'static str> {
        let extensions = REQUIRED_EXTENSIONS.map(|(name, text)| (self.has(name), text));
        let features = self.clone().baseline().map(|(flag, name)| (*flag == vk::TRUE, name));
        extensions.into_iter().chain(features).filter(|(has, _)| !has).map(|it| it.1).collect()
    }

    pub(crate) fn has(&self, extension: &CStr) -> bool {
        self.extensions.contains(&extension)
    }

    /// The features without which nothing works.
    fn baseline(&mut self) -> [(&mut vk::Bool32, &'static str); 11] {
        let Self { core, v12, v13, robustness, .. } = self;
        [
            (&mut core.robust_buffer_access, "robustBufferAccess"),
            (&mut v12.scalar_block_layout, "scalarBlockLayout"),
            (&mut v12.buffer_device_address, "bufferDeviceAddress"),
            (&mut v12.timeline_semaphore, "timelineSemaphore"),
            (&mut v12.host_query_reset, "hostQueryReset"),
            (&mut v13.synchronization2, "synchronization2"),
            (&mut v13.dynamic_rendering, "dynamicRendering"),
            (&mut v13.maintenance4, "maintenance4"),
            (&mut v13.robust_image_access, "robustImageAccess"),
            (&mut robustness.robust_buffer_access2, "robustBufferAccess2"),
            (&mut robustness.null_descriptor, "nullDescriptor"),
        ]
    }

    /// What compiled GLSL and HLSL may use without asking for it.
    fn for_shaders(&mut self) -> [&mut vk::Bool32; 9] {
        let Self { core, v12, v13, .. } = self;
        [
            // A vertex shader needs this even to read a buffer that is not declared read-only.
            &mut core.vertex_pipeline_stores_and_atomics,
            &mut core.shader_image_gather_extended,
            &mut core.shader_storage_image_extended_formats,
            &mut core.shader_storage_image_write_without_format,
            &mut v12.shader_subgroup_extended_types,
            &mut v12.subgroup_broadcast_dynamic_id,
            &mut v13.shader_demote_to_helper_invocation,
            &mut v13.shader_terminate_invocation,
            &mut v13.shader_zero_initialize_workgroup_memory,
        ]
    }

    /// Creates a device with one queue.
    ///
    /// # Safety
    ///
    /// `physical` is of `instance`, and offers this setup and this family.
    pub(crate) unsafe fn open(
        &mut self,
        instance: &ash::Instance,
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
        let _loader = lock_loader();
        // SAFETY: the caller vouches for the setup, and `info` outlives the call.
        Ok(unsafe { instance.create_device(physical, &info, None) }?)
    }
}
