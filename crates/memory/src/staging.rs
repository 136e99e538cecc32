use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use massdraw_device::{Device, Recording, Scratch};

use crate::raw_buffer::ALIGNMENT;
use crate::{BufferRange, Result};

/// The size of the blocks that small uploads and uniforms share.
const BLOCK: u64 = 256 << 10;
/// Large uploads go in pieces of about this size, which bounds their staging memory.
pub(crate) const PIECE: usize = 8 << 20;

/// A recording's current staging block, which it keeps from one use to the next.
#[derive(Default)]
struct Arena {
    block: Option<BufferRange>,
    used: u64,
}

impl Scratch for Arena {
    fn reset(&mut self) {
        self.used = 0;
    }
}

/// Copies `bytes` to memory that the GPU can read until `recording` has run, and no longer.
///
/// The range is aligned for use as a uniform or storage buffer.
pub fn stage(recording: &mut Recording, bytes: &[u8]) -> Result<BufferRange> {
    let size = bytes.len() as u64;
    let range = if size > BLOCK / 4 {
        BufferRange::allocate(recording.device(), size, MemoryLocation::CpuToGpu)?
    } else {
        let arena = recording.scratch::<Arena>();
        if arena.block.is_none() || arena.used + size > BLOCK {
            let block = BufferRange::allocate(recording.device(), BLOCK, MemoryLocation::CpuToGpu)?;
            *recording.scratch() = Arena { block: Some(block), used: 0 };
        }
        let arena = recording.scratch::<Arena>();
        let range = arena.block.as_ref().expect("made above").part(arena.used, size);
        arena.used += size.next_multiple_of(ALIGNMENT);
        range
    };
    // Once is enough for a block.
    if range.offset() == 0 {
        range.keep_in(recording)?;
    }
    // SAFETY: the range is mapped, has this size, and no recorded command uses it yet.
    unsafe { range.mapped().as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    Ok(range)
}

/// New staging memory for `len` values, which `fill` writes in place.
pub(crate) fn stage_with<T: Pod>(
    device: &Device,
    len: usize,
    fill: impl FnOnce(&mut [T]),
) -> Result<BufferRange> {
    let size = len * size_of::<T>();
    let range = BufferRange::allocate(device, size as u64, MemoryLocation::CpuToGpu)?;
    // SAFETY: the mapping is new, so nothing else refers to it, and any bytes are valid `u8`s.
    let bytes = unsafe { std::slice::from_raw_parts_mut(range.mapped().as_ptr(), size) };
    fill(bytemuck::cast_slice_mut(bytes));
    Ok(range)
}

/// The ranges written since the last barrier, so that scattered edits can run side by side.
#[derive(Default)]
struct Written {
    barriers: Option<u64>,
    /// From an object's handle and a start, to an end.
    ranges: BTreeMap<(u64, u64), u64>,
}

impl Scratch for Written {
    fn reset(&mut self) {
        *self = Self::default();
    }
}

/// Orders an upload to `range` of `object` after all earlier work, with a barrier unless the only
/// work since the last one is uploads to other places.
pub(crate) fn order_upload(
    recording: &mut Recording,
    object: impl ash::vk::Handle,
    range: Range<u64>,
) {
    let object = object.as_raw();
    let barriers = recording.barriers();
    let written = recording.scratch::<Written>();
    let previous = written.ranges.range((object, 0)..(object, range.end)).next_back();
    if written.barriers != Some(barriers) || previous.is_some_and(|(_, &end)| end > range.start) {
        *written = Written { barriers: Some(barriers + 1), ranges: BTreeMap::new() };
        recording.barrier();
    }
    recording.scratch::<Written>().ranges.insert((object, range.start), range.end);
}
