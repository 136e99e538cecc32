use std::sync::Arc;

use ash::vk;
use gpu_allocator::vulkan::{self, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use massdraw_device::{Device, Error};
use parking_lot::Mutex;

/// Blocks start small, so that a small program starts quickly, and double up to the largest.
const FIRST_BLOCK: u64 = 16 << 20;
const LARGEST_DEVICE_BLOCK: u64 = 256 << 20;
const LARGEST_HOST_BLOCK: u64 = 128 << 20;

struct Allocator(Mutex<vulkan::Allocator>);

impl Allocator {
    fn of(device: &Device) -> Result<Arc<Self>, Error> {
        device.shared(|| {
            let allocator = vulkan::Allocator::new(&AllocatorCreateDesc {
                instance: device.raw_instance().clone(),
                device: device.raw().clone(),
                physical_device: device.raw_physical(),
                debug_settings: Default::default(),
                buffer_device_address: true,
                allocation_sizes: AllocationSizes::new(FIRST_BLOCK, FIRST_BLOCK)
                    .with_max_device_memblock_size(LARGEST_DEVICE_BLOCK)
                    .with_max_host_memblock_size(LARGEST_HOST_BLOCK),
            });
            allocator.map(|it| Self(Mutex::new(it))).map_err(|_| Error::OutOfMemory)
        })
    }
}

/// The bytes that this device's live buffers and textures take, staging memory included.
pub fn bytes_in_use(device: &Device) -> crate::Result<u64> {
    Ok(Allocator::of(device)?.0.lock().generate_report().total_allocated_bytes)
}

/// Device memory that is freed on drop.
pub(crate) struct Allocation {
    pub raw: vulkan::Allocation,
    allocator: Arc<Allocator>,
    /// Declared last, so that the allocator goes before the device.
    _device: Device,
}

impl Allocation {
    /// `linear` is true for buffers and false for textures.
    pub fn new(
        device: &Device,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self, Error> {
        device.fault_point()?;
        let allocator = Allocator::of(device)?;
        let desc = AllocationCreateDesc {
            name: "",
            requirements,
            location,
            linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        // The request is valid, so any failure means that no heap could take it.
        let raw = allocator.0.lock().allocate(&desc).map_err(|_| Error::OutOfMemory)?;
        Ok(Self { raw, allocator, _device: device.clone() })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let freed = self.allocator.0.lock().free(std::mem::take(&mut self.raw));
        debug_assert!(freed.is_ok(), "the allocation came from this allocator");
    }
}
