use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};

use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use massdraw_device::{Commands, Gpu, Recording, Transfer, Way};

use crate::copy::{LONG, copy};
use crate::error::{aligned, same_size};
use crate::staging::{PIECE, order_upload, stage, stage_with};
use crate::{BufferRange, Error, Readback, Result};

/// An array of `T` in GPU memory, or a slice of one. Clones share the memory.
///
/// Any buffer serves for storage, uniforms, indices and indirect arguments.
#[derive(Clone)]
pub struct Buffer<T> {
    gpu: Gpu,
    range: BufferRange,
    element: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    const STRIDE: u64 = {
        assert!(size_of::<T>() > 0, "a buffer's elements cannot be empty");
        size_of::<T>() as u64
    };

    /// A buffer of `len` zeroed elements.
    pub fn zeroed(gpu: &Gpu, len: usize) -> Result<Self> {
        let buffer = Self::allocate(gpu, len)?;
        gpu.initialise(buffer.range.size(), |recording| {
            // The memory may be that of a freed buffer, which earlier work wrote.
            recording.barrier();
            buffer.range.record_fill(recording, 0)
        })?;
        Ok(buffer)
    }

    /// A buffer that holds a copy of `values`.
    pub fn from_slice(gpu: &Gpu, values: &[T]) -> Result<Self> {
        let buffer = Self::allocate(gpu, values.len())?;
        buffer.upload(When::First, values)?;
        Ok(buffer)
    }

    fn allocate(gpu: &Gpu, len: usize) -> Result<Self> {
        let size = (len as u64).saturating_mul(Self::STRIDE);
        let range = BufferRange::allocate(gpu, size, MemoryLocation::GpuOnly)?;
        let buffer = Self { gpu: gpu.clone(), range, element: PhantomData };
        Ok(buffer.named(format_args!("[{}; {len}]", std::any::type_name::<T>())))
    }

    /// Names the whole Vulkan buffer, for debuggers such as RenderDoc.
    pub fn named(self, name: impl std::fmt::Display) -> Self {
        // SAFETY: the buffer is live, and of this device.
        unsafe { self.gpu.name_object(self.range.raw(), name) };
        self
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        (self.range.size() / Self::STRIDE) as usize
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The GPU that holds the buffer.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The buffer's bytes, without their type.
    pub fn range(&self) -> &BufferRange {
        &self.range
    }

    /// Some of the elements, sharing their memory.
    pub fn slice(&self, elements: impl RangeBounds<usize>) -> Result<Self> {
        let len = self.len();
        let start = match elements.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match elements.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => len,
        };
        if start > end || end > len {
            return Err(Error::OutOfRange { start, end, len });
        }
        let range =
            self.range.part(start as u64 * Self::STRIDE, (end - start) as u64 * Self::STRIDE);
        Ok(Self { gpu: self.gpu.clone(), range, element: PhantomData })
    }

    /// The same memory as elements of another type.
    pub fn cast<U: Pod>(&self) -> Result<Buffer<U>> {
        aligned("the buffer", self.range.size(), Buffer::<U>::STRIDE)?;
        Ok(Buffer { gpu: self.gpu.clone(), range: self.range.clone(), element: PhantomData })
    }

    /// Overwrites the elements from `start` on. Only these are uploaded.
    ///
    /// The write runs with the next submit, after what that has recorded so far. One of more than
    /// 8 MiB goes in pieces, of which the first stay written if memory runs out.
    pub fn write(&self, start: usize, values: &[T]) -> Result<()> {
        self.slice(start..start.saturating_add(values.len()))?.upload(When::InOrder, values)
    }

    /// Overwrites every element without an extra copy: `fill` writes straight to staging memory.
    ///
    /// It is called for one piece after another, with the index of the piece's first element. It
    /// must write the whole piece and should not read it, which is slow.
    pub fn write_with(&self, fill: impl FnMut(usize, &mut [T])) -> Result<()> {
        self.upload_with(When::InOrder, fill)
    }

    fn upload(&self, when: When, values: &[T]) -> Result<()> {
        match size_of_val(values) {
            0 => Ok(()),
            LONG.. => {
                self.upload_with(when, |first, piece| copy(piece, &values[first..][..piece.len()]))
            }
            _ => self.upload_from(when, |recording| stage(recording, bytemuck::cast_slice(values))),
        }
    }

    fn upload_with(&self, when: When, mut fill: impl FnMut(usize, &mut [T])) -> Result<()> {
        let step = PIECE.div_ceil(size_of::<T>());
        for start in (0..self.len()).step_by(step) {
            let piece = self.slice(start..self.len().min(start + step))?;
            let staged = stage_with(&self.gpu, piece.len(), |values| fill(start, values))?;
            piece.upload_from(when, |_| Ok(staged))?;
        }
        Ok(())
    }

    fn upload_from(
        &self,
        when: When,
        staged: impl FnOnce(&mut Recording) -> Result<BufferRange>,
    ) -> Result<()> {
        let target = &self.range;
        let record = |recording: &mut Recording| {
            let staged = staged(recording)?;
            order_upload(recording, target.raw(), target.offset()..target.offset() + target.size());
            Ok(staged.record_copy(recording, target)?)
        };
        match when {
            When::First => self.gpu.initialise(target.size(), record),
            When::InOrder => self.gpu.edit(target.size(), record),
        }
    }

    /// A new buffer of `len` elements, which starts as a copy of this one, cut or padded with
    /// zeros. The copy is ordered as a [`write`](Self::write) is.
    pub fn resized(&self, len: usize) -> Result<Self> {
        let (resized, bytes, copy) = self.successor(len)?;
        self.gpu.edit(bytes, |recording| copy(recording, Way::Forward))?;
        Ok(resized)
    }

    /// Like [`resized`](Self::resized), for a buffer that takes this one's place. It also gets what
    /// open commands write to this one, even if another submit comes before theirs.
    pub fn moved(&self, len: usize) -> Result<Self> {
        let (moved, bytes, copy) = self.successor(len)?;
        self.gpu.move_contents(bytes, copy)?;
        Ok(moved)
    }

    /// A new buffer, the bytes that it has in common with this one, and their copy.
    fn successor(&self, len: usize) -> Result<(Self, u64, impl Transfer + use<T>)> {
        let successor = Self::zeroed(&self.gpu, len)?;
        let size = self.range.size().min(successor.range.size());
        let (old, new) = (self.range.part(0, size), successor.range.part(0, size));
        Ok((successor, size, move |recording: &mut Recording, way: Way| {
            let (from, to) = way.ends(&old, &new);
            recording.barrier();
            from.record_copy(recording, to)
        }))
    }

    /// Records a fill of every four bytes with `word`.
    pub fn fill(&self, commands: &mut Commands, word: u32) -> Result<()> {
        self.range.require_word_aligned()?;
        aligned("the size of a fill", self.range.size(), 4)?;
        self.range.record_fill(commands.step()?, word)
    }

    /// Records a copy into `target`, which has the same length.
    pub fn copy_to(&self, commands: &mut Commands, target: &Self) -> Result<()> {
        same_size(self.range.size(), target.range.size())?;
        if self.range.overlaps(&target.range) {
            return Err(Error::Overlap);
        }
        Ok(self.range.record_copy(commands.step()?, &target.range)?)
    }

    /// Records a readback of the elements as they are at this point in `commands`.
    pub fn read_later(&self, commands: &mut Commands) -> Result<Readback<T>> {
        Readback::record(commands, self.range.size(), |recording, to| {
            Ok(self.range.record_copy(recording, to)?)
        })
    }

    /// Waits for all submitted work and all writes, and returns the elements.
    pub fn read(&self) -> Result<Vec<T>> {
        let mut values = bytemuck::zeroed_vec(self.len());
        self.read_into(&mut values)?;
        Ok(values)
    }

    /// Like [`read`](Self::read), into a slice of the same length.
    pub fn read_into(&self, values: &mut [T]) -> Result<()> {
        same_size(size_of_val(values) as u64, self.range.size())?;
        let step = PIECE.div_ceil(size_of::<T>());
        // The GPU sends one piece while the CPU copies the one before.
        let mut arriving: Option<(Readback<T>, &mut [T])> = None;
        let mut pieces = values.chunks_mut(step).zip((0..).step_by(step));
        loop {
            let next = pieces.next().map(|(target, start)| {
                let mut commands = self.gpu.commands()?;
                let readback =
                    self.slice(start..start + target.len())?.read_later(&mut commands)?;
                commands.submit()?;
                Ok::<_, Error>((readback, target))
            });
            match std::mem::replace(&mut arriving, next.transpose()?) {
                Some((readback, target)) => copy(target, readback.wait()?),
                None if arriving.is_none() => return Ok(()),
                None => {}
            }
        }
    }
}

/// When an upload runs.
#[derive(Clone, Copy)]
enum When {
    /// Ahead of all else in the next submit, as a new buffer's contents may.
    First,
    InOrder,
}
