use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk;
use gpu_allocator::vulkan::{self, AllocationCreateDesc, AllocationScheme, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use massdraw_device::{Device, Error};
use parking_lot::Mutex;

use crate::copy::LONG;

/// Blocks start small, so that a small program starts quickly, and double up to the largest.
const FIRST_BLOCK: u64 = 16 << 20;
const LARGEST_DEVICE_BLOCK: u64 = 256 << 20;
const LARGEST_HOST_BLOCK: u64 = 128 << 20;

/// Large staging memory is used again, since new pages take ten times as long to map as to fill.
/// This much covers the pieces that one long upload has in flight.
const MOST_SPARE_BYTES: u64 = 192 << 20;
/// Spare memory that is this old goes with the next allocation or drop.
const SPARE_LIFE: Duration = Duration::from_secs(1);

struct Allocator(Mutex<Heaps>);

struct Heaps {
    raw: vulkan::Allocator,
    /// Oldest first.
    spare: VecDeque<Spare>,
    spare_bytes: u64,
}

struct Spare {
    raw: vulkan::Allocation,
    request: Request,
    since: Instant,
}

/// Equal requests can use the same memory.
#[derive(Clone, Copy, PartialEq)]
struct Request {
    size: u64,
    alignment: u64,
    memory_types: u32,
    location: MemoryLocation,
}

impl Heaps {
    fn allocate(
        &mut self,
        request: Request,
        desc: &AllocationCreateDesc<'_>,
    ) -> Option<vulkan::Allocation> {
        let found = request
            .is_large_staging()
            .then(|| self.spare.iter().rposition(|it| it.request == request));
        if let Some(spare) = found.flatten().and_then(|index| self.spare.remove(index)) {
            self.spare_bytes -= spare.raw.size();
            return Some(spare.raw);
        }
        self.trim(MOST_SPARE_BYTES);
        let again = |heaps: &mut Self| {
            heaps.trim(0);
            heaps.raw.allocate(desc)
        };
        self.raw.allocate(desc).or_else(|_| again(self)).ok()
    }

    fn release(&mut self, request: Request, raw: vulkan::Allocation) {
        if request.is_large_staging() && raw.size() <= MOST_SPARE_BYTES {
            self.spare_bytes += raw.size();
            self.spare.push_back(Spare { raw, request, since: Instant::now() });
        } else {
            self.free(raw);
        }
        self.trim(MOST_SPARE_BYTES);
    }

    fn trim(&mut self, most: u64) {
        while let Some(spare) =
            self.spare.pop_front_if(|it| self.spare_bytes > most || it.since.elapsed() > SPARE_LIFE)
        {
            self.spare_bytes -= spare.raw.size();
            self.free(spare.raw);
        }
    }

    fn free(&mut self, raw: vulkan::Allocation) {
        let freed = self.raw.free(raw);
        debug_assert!(freed.is_ok(), "the allocation came from this allocator");
    }
}

impl Drop for Heaps {
    fn drop(&mut self) {
        self.trim(0);
    }
}

impl Request {
    fn is_large_staging(&self) -> bool {
        self.location != MemoryLocation::GpuOnly && self.size >= LONG as u64
    }
}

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
            let raw = allocator.map_err(|_| Error::OutOfMemory)?;
            Ok(Self(Mutex::new(Heaps { raw, spare: VecDeque::new(), spare_bytes: 0 })))
        })
    }
}

/// The bytes that this device's live buffers and textures take, staging memory included.
pub fn bytes_in_use(device: &Device) -> crate::Result<u64> {
    let allocator = Allocator::of(device)?;
    let heaps = allocator.0.lock();
    Ok(heaps.raw.generate_report().total_allocated_bytes - heaps.spare_bytes)
}

/// Device memory that is freed on drop.
pub(crate) struct Allocation {
    pub raw: vulkan::Allocation,
    request: Request,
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
        let vk::MemoryRequirements { size, alignment, memory_type_bits: memory_types } =
            requirements;
        let request = Request { size, alignment, memory_types, location };
        // The request is valid, so any failure means that no heap could take it.
        let raw = allocator.0.lock().allocate(request, &desc).ok_or(Error::OutOfMemory)?;
        Ok(Self { raw, request, allocator, _device: device.clone() })
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.allocator.0.lock().release(self.request, std::mem::take(&mut self.raw));
    }
}
