//! Arrays on the GPU that grow.

use bytemuck::Pod;

use crate::error::within_limit;
use crate::{Buffer, Commands, Gpu, Result};

/// The address of `buffer`, which is kept alive until `commands` has run.
pub(crate) fn address<T: Pod>(commands: &mut Commands, buffer: &Buffer<T>) -> Result<u64> {
    buffer.range().keep_in(commands.recording()?)?;
    Ok(buffer.range().address())
}

/// A buffer that only ever gets larger.
pub(crate) struct Growing<T>(Buffer<T>);

impl<T: Pod> Growing<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self(Buffer::zeroed(gpu, 1)?))
    }

    pub fn buffer(&self) -> &Buffer<T> {
        &self.0
    }

    pub fn address(&self) -> u64 {
        self.0.range().address()
    }

    pub fn bytes(&self) -> u64 {
        self.0.range().size()
    }

    /// Makes room for `len` elements, and keeps the contents.
    pub fn extend_to(&mut self, len: usize) -> Result<()> {
        if len > self.0.len() {
            self.0 = self.0.resized(self.room_for(len))?;
        }
        Ok(())
    }

    /// The first `len` elements, kept alive for `commands`. Growing loses the contents.
    pub fn scratch(&mut self, commands: &mut Commands, len: usize) -> Result<Buffer<T>> {
        if len > self.0.len() {
            self.0 = Buffer::zeroed(self.0.gpu(), self.room_for(len))?;
        }
        address(commands, &self.0)?;
        Ok(self.0.slice(..len)?)
    }

    pub fn scratch_address(&mut self, commands: &mut Commands, len: usize) -> Result<u64> {
        Ok(self.scratch(commands, len)?.range().address())
    }

    fn room_for(&self, len: usize) -> usize {
        grown(self.0.len(), len, self.0.gpu().limits().max_allocation as usize / size_of::<T>())
    }
}

/// The capacity to grow to: half as much again, for amortised cost, within `most` if `needed` is.
pub(crate) fn grown(capacity: usize, needed: usize, most: usize) -> usize {
    (capacity + capacity / 2).min(most).max(needed)
}

/// An array that is only appended to, and of which the CPU keeps no copy.
pub(crate) struct Heap<T> {
    pub memory: Growing<T>,
    len: usize,
}

impl<T: Pod> Heap<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { memory: Growing::new(gpu)?, len: 0 })
    }

    pub fn len(&self) -> u32 {
        self.len as u32
    }

    pub fn bytes(&self) -> u64 {
        (self.len * size_of::<T>()) as u64
    }

    /// Returns the index of the first new element.
    pub fn append(&mut self, values: &[T]) -> Result<u32> {
        let (first, end) = (self.len, self.len + values.len());
        within_limit("the number of rows in a scene's table", end as u64, i32::MAX as u64)?;
        self.memory.extend_to(end)?;
        self.memory.buffer().write(first, values)?;
        self.len = end;
        Ok(first as u32)
    }
}

/// An array of which the CPU keeps a copy, so that only the rows that change are uploaded.
pub(crate) struct Table<T> {
    pub memory: Growing<T>,
    rows: Vec<T>,
    pub bytes_uploaded: u64,
}

impl<T: Pod> Table<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { memory: Growing::new(gpu)?, rows: Vec::new(), bytes_uploaded: 0 })
    }

    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    /// Overwrites rows from `first` on, and adds those that go past the end.
    pub fn write(&mut self, first: usize, rows: &[T]) -> Result<()> {
        self.memory.extend_to(first + rows.len())?;
        self.memory.buffer().write(first, rows)?;
        let replaced = first..self.rows.len().min(first + rows.len());
        self.rows.splice(replaced, rows.iter().copied());
        self.bytes_uploaded += size_of_val(rows) as u64;
        Ok(())
    }

    /// Makes the table equal to `rows`.
    pub fn assign(&mut self, rows: &[T]) -> Result<()> {
        self.rows.truncate(rows.len());
        let same = |index: usize| {
            self.rows.get(index).map(bytemuck::bytes_of) == Some(bytemuck::bytes_of(&rows[index]))
        };
        let changed: Vec<_> = (0..rows.len()).filter(|&index| !same(index)).collect();
        changed
            .chunk_by(|a, b| a + 1 == *b)
            .try_for_each(|run| self.write(run[0], &rows[run[0]..][..run.len()]))
    }
}
