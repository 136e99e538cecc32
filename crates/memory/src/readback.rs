use std::marker::PhantomData;

use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use massdraw_device::{Commands, Recording, Ticket};

use crate::error::aligned;
use crate::{BufferRange, Result};

/// Data on its way to the CPU, as it was at the point where it was asked for.
#[must_use = "a readback is only useful if it is polled or waited for"]
pub struct Readback<T> {
    range: BufferRange,
    ticket: Ticket,
    element: PhantomData<T>,
}

impl<T: Pod> Readback<T> {
    /// `copy` records the copy of `size` bytes into the range that it is given.
    pub(crate) fn record(
        commands: &mut Commands,
        size: u64,
        copy: impl FnOnce(&mut Recording, &BufferRange) -> Result<()>,
    ) -> Result<Self> {
        aligned("the data to read", size, size_of::<T>() as u64)?;
        let range = BufferRange::allocate(commands.gpu(), size, MemoryLocation::GpuToCpu)?;
        let recording = commands.step()?;
        copy(recording, &range)?;
        recording.host_barrier();
        Ok(Self { range, ticket: commands.ticket(), element: PhantomData })
    }

    /// The data if it has arrived. Never blocks.
    pub fn poll(&self) -> Result<Option<&[T]>> {
        Ok(self.ticket.is_done()?.then(|| self.data()))
    }

    /// Blocks until the data has arrived. Its commands must have been submitted.
    pub fn wait(&self) -> Result<&[T]> {
        self.ticket.wait()?;
        Ok(self.data())
    }

    fn data(&self) -> &[T] {
        let (start, size) = (self.range.mapped().as_ptr(), self.range.size() as usize);
        // SAFETY: callers saw the ticket finish, and nothing writes the range after that one copy.
        bytemuck::cast_slice(unsafe { std::slice::from_raw_parts(start, size) })
    }
}
