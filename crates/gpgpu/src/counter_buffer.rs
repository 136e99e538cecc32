use bytemuck::Pod;
use massdraw_shader::Bound;

use crate::{Bind, Buffer, Commands, Gpu, Result};

/// A buffer with a count on the GPU, for HLSL's `AppendStructuredBuffer`, `ConsumeStructuredBuffer`
/// and `IncrementCounter`. Clones share both.
///
/// As in Direct3D, an append to a full buffer is dropped but still counted, so a count above the
/// capacity shows that items were lost.
#[derive(Clone)]
pub struct CounterBuffer<T> {
    items: Buffer<T>,
    count: Buffer<u32>,
}

impl<T: Pod> CounterBuffer<T> {
    /// Room for `capacity` items, with a count of 0.
    pub fn new(gpu: &Gpu, capacity: usize) -> Result<Self> {
        Self::with_items(Buffer::zeroed(gpu, capacity)?, 0)
    }

    /// Gives an existing buffer a counter, which starts at `count`.
    pub fn with_items(items: Buffer<T>, count: u32) -> Result<Self> {
        Ok(Self { count: Buffer::from_slice(items.gpu(), &[count])?, items })
    }

    /// Every place for an item, counted or not.
    pub fn items(&self) -> &Buffer<T> {
        &self.items
    }

    /// The count as a buffer of one element, which is how draws and primitives take it.
    pub fn count(&self) -> &Buffer<u32> {
        &self.count
    }

    /// Records a change of the count. 0 empties the buffer.
    pub fn set_count(&self, commands: &mut Commands, count: u32) -> Result<()> {
        Ok(self.count.fill(commands, count)?)
    }

    /// Records a copy of the count to `target[index]`, such as a place in indirect arguments.
    pub fn copy_count(
        &self,
        commands: &mut Commands,
        target: &Buffer<u32>,
        index: usize,
    ) -> Result<()> {
        Ok(self.count.copy_to(commands, &target.slice(index..=index)?)?)
    }

    /// Waits for all submitted work, and returns the count.
    pub fn read_count(&self) -> Result<u32> {
        Ok(self.count.read()?[0])
    }

    /// Waits for all submitted work, and returns the items that are counted.
    pub fn read(&self) -> Result<Vec<T>> {
        let len = self.items.len().min(self.read_count()? as usize);
        Ok(self.items.slice(..len)?.read()?)
    }
}

impl<T: Pod> Bind for CounterBuffer<T> {
    fn bound(&self) -> Bound {
        self.items.bound()
    }

    fn counter(&self) -> Option<Bound> {
        Some(self.count.bound())
    }
}
