use std::any::Any;
use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

use crate::instance::Instance;
use crate::{Device, DeviceSetup, Gpu, Result, adapter};

/// Another renderer's Vulkan device, for [`Gpu::adopt`]. massdraw destroys none of it.
pub struct ForeignDevice {
    /// The loader.
    pub entry: ash::Entry,
    /// An instance for Vulkan 1.3 or later.
    pub instance: ash::Instance,
    /// Extensions that it has. `VK_EXT_debug_utils` allows debug names, and those for surfaces
    /// allow a swapchain. The list may be empty.
    pub instance_extensions: Vec<&'static CStr>,
    /// The adapter.
    pub physical: vk::PhysicalDevice,
    /// The device.
    pub device: ash::Device,
    /// Features and extensions that the device has, such as those of [`DeviceSetup::wanted`].
    pub setup: DeviceSetup,
    /// The queue that massdraw submits to.
    pub queue: vk::Queue,
    /// Its family, which does both graphics and compute.
    pub queue_family: u32,
    /// Dropped after the last of massdraw's objects, so its `Drop` may destroy device and instance.
    pub owner: Arc<dyn Any + Send + Sync>,
}

impl Gpu {
    /// Works on another renderer's device. Fails if its setup lacks a part of the baseline.
    ///
    /// # Safety
    ///
    /// The fields are true of each other, and the handles are valid until `owner` is dropped. While
    /// another thread may call into massdraw or drop its objects, the queue is used only inside
    /// [`with_queue`](Self::with_queue). That includes presents and `vkDeviceWaitIdle`.
    pub unsafe fn adopt(foreign: ForeignDevice) -> Result<Self> {
        let ForeignDevice { entry, instance, instance_extensions, owner, .. } = foreign;
        let instance = Instance::borrowed(entry, instance, instance_extensions, owner);
        let mut chosen =
            adapter::describe(&instance, foreign.physical, Some(foreign.queue_family))?;
        chosen.lacks.extend(foreign.setup.lacks());
        chosen.setup = foreign.setup;
        let device = Device::new(instance, chosen.usable()?, foreign.device)?;
        Ok(Self::on(device, foreign.queue))
    }
}
