use bytemuck::Pod;
use massdraw_device::Gpu;
use massdraw_memory::Buffer;

use super::Result;

/// Words that are kept from call to call. They start as zeros, and growing does not keep them.
#[derive(Default)]
pub(super) struct Scratch(Option<Buffer<u32>>);

impl Scratch {
    /// Exactly `len` words. Work that is already recorded keeps the memory that this outgrows.
    pub fn take(&mut self, gpu: &Gpu, len: u32) -> Result<Buffer<u32>> {
        let (len, held) = (len as usize, self.0.as_ref().map_or(0, Buffer::len));
        let buffer = match self.0.take().filter(|_| held >= len) {
            Some(buffer) => buffer,
            None => {
                // Room to spare, so that a slowly rising length seldom allocates.
                let most = (gpu.limits().max_allocation / 4) as usize;
                Buffer::zeroed(gpu, len.max(most.min(held + held / 2)))?
            }
        };
        Ok(self.0.insert(buffer).slice(..len)?)
    }

    /// Exactly `len` elements of whole words.
    pub fn take_as<T: Pod>(&mut self, gpu: &Gpu, len: u32) -> Result<Buffer<T>> {
        Ok(self.take(gpu, len * (size_of::<T>() as u32 / 4))?.cast()?)
    }
}
