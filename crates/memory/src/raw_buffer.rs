use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use massdraw_device::{Device, Recording};

use crate::Result;
use crate::allocator::Allocation;
use crate::error::{aligned, within_limit};

/// The alignment of every buffer's memory, which suits any Rust type and any binding.
pub(crate) const ALIGNMENT: u64 = 256;

/// An owned `VkBuffer` that is fit for every use.
struct RawBuffer {
    device: Device,
    raw: vk::Buffer,
    address: vk::DeviceAddress,
    allocation: Option<Allocation>,
}

impl Drop for RawBuffer {
    fn drop(&mut self) {
        // SAFETY: recordings that use the buffer hold it until they have run.
        unsafe { self.device.raw().destroy_buffer(self.raw, None) };
    }
}

/// Bytes of a buffer, without an element type. Clones share them.
#[derive(Clone)]
pub struct BufferRange {
    buffer: Arc<RawBuffer>,
    offset: u64,
    size: u64,
}

impl BufferRange {
    /// A new buffer, whose contents are whatever its memory held.
    pub(crate) fn allocate(device: &Device, size: u64, location: MemoryLocation) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        within_limit("a buffer's size in bytes", size, device.limits().max_allocation)?;
        let mut usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::INDEX_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST
            | Usage::SHADER_DEVICE_ADDRESS;
        if device.adapter().features.conditional_rendering {
            usage |= Usage::CONDITIONAL_RENDERING_EXT;
        }
        // Vulkan has no empty buffers, and fills whole words only.
        let info =
            vk::BufferCreateInfo::default().size(size.max(1).next_multiple_of(4)).usage(usage);
        // SAFETY: the size is positive and within the limit.
        let raw = device.create(|raw| unsafe { raw.create_buffer(&info, None) })?;
        let mut buffer = RawBuffer { device: device.clone(), raw, address: 0, allocation: None };

        // SAFETY: the buffer is live.
        let mut needs = unsafe { device.raw().get_buffer_memory_requirements(raw) };
        needs.alignment = needs.alignment.max(ALIGNMENT);
        let memory = &buffer.allocation.insert(Allocation::new(device, needs, location, true)?).raw;
        // SAFETY: the memory meets the buffer's requirements, and allows addresses.
        buffer.address = unsafe {
            device.check(device.raw().bind_buffer_memory(raw, memory.memory(), memory.offset()))?;
            device
                .raw()
                .get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(raw))
        };
        Ok(Self { buffer: Arc::new(buffer), offset: 0, size })
    }

    /// The buffer's device.
    pub fn device(&self) -> &Device {
        &self.buffer.device
    }

    /// The Vulkan buffer that holds the range.
    pub fn raw(&self) -> vk::Buffer {
        self.buffer.raw
    }

    /// Where the range starts in [`raw`](Self::raw), in bytes.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The length of the range, in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The address at which shaders see the range. Whoever uses it must keep the range alive.
    pub fn address(&self) -> vk::DeviceAddress {
        self.buffer.address + self.offset
    }

    /// Checks that `recording` is of the same device, and keeps the buffer until it has run.
    pub fn keep_in(&self, recording: &mut Recording) -> Result<(), massdraw_device::Error> {
        recording.device().require_same(self.device())?;
        recording.keep(self.buffer.clone());
        Ok(())
    }

    /// Fails unless the range starts on a four-byte boundary, as most commands need.
    pub fn require_word_aligned(&self) -> Result<()> {
        aligned("the start of the slice", self.offset, 4)
    }

    /// Whether the two ranges share a byte.
    pub fn overlaps(&self, other: &Self) -> bool {
        let end = (self.offset + self.size).min(other.offset + other.size);
        Arc::ptr_eq(&self.buffer, &other.buffer) && self.offset.max(other.offset) < end
    }

    pub(crate) fn part(&self, offset: u64, size: u64) -> Self {
        assert!(offset + size <= self.size, "callers check their ranges");
        Self { buffer: self.buffer.clone(), offset: self.offset + offset, size }
    }

    /// Where the CPU sees a range of host-visible memory, which is always coherent.
    pub(crate) fn mapped(&self) -> NonNull<u8> {
        let start = self.buffer.allocation.as_ref().and_then(|it| it.raw.mapped_ptr());
        // SAFETY: the range lies within the allocation.
        unsafe { start.expect("only staging memory is mapped").cast().add(self.offset as usize) }
    }

    /// Records a copy to `to`, which has the same size and does not overlap. Adds no barrier.
    pub(crate) fn record_copy(
        &self,
        recording: &mut Recording,
        to: &Self,
    ) -> Result<(), massdraw_device::Error> {
        assert!(self.size == to.size && !self.overlaps(to), "callers check their ranges");
        self.keep_in(recording)?;
        to.keep_in(recording)?;
        if self.size > 0 {
            let region =
                vk::BufferCopy { src_offset: self.offset, dst_offset: to.offset, size: self.size };
            // SAFETY: both ranges are in bounds, apart, and kept.
            unsafe {
                self.device().raw().cmd_copy_buffer(
                    recording.raw(),
                    self.raw(),
                    to.raw(),
                    &[region],
                );
            }
        }
        Ok(())
    }

    /// Records a fill of a range that starts on a word. One that ends inside a word must be the
    /// end of its buffer, which is padded. Adds no barrier.
    pub(crate) fn record_fill(&self, recording: &mut Recording, word: u32) -> Result<()> {
        self.keep_in(recording)?;
        if self.size > 0 {
            let (raw, size) = (self.device().raw(), self.size.next_multiple_of(4));
            // SAFETY: the range is whole words, in bounds, and kept.
            unsafe { raw.cmd_fill_buffer(recording.raw(), self.raw(), self.offset, size, word) };
        }
        Ok(())
    }
}
