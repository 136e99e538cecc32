//! Many small writes in one copy command.

use std::ops::Range;

use ash::vk;
use bytemuck::Pod;

use crate::error::same_size;
use crate::staging::{order_upload, stage};
use crate::{Buffer, Error, Result};

impl<T: Pod> Buffer<T> {
    /// Overwrites several ranges of elements, in rising order, with `values`. It is ordered as a
    /// [`write`](Self::write) is, and costs far less than one for each range.
    pub fn write_ranges(&self, ranges: &[Range<usize>], values: &[T]) -> Result<()> {
        let (stride, len, target) = (size_of::<T>() as u64, self.len(), self.range());
        let (mut copies, mut size, mut written) = (Vec::with_capacity(ranges.len()), 0, 0);
        for &Range { start, end } in ranges {
            if start > end || end > len {
                return Err(Error::OutOfRange { start, end, len });
            }
            if start < std::mem::replace(&mut written, end) {
                return Err(Error::Overlap);
            }
            let copy = vk::BufferCopy {
                src_offset: size,
                dst_offset: target.offset() + start as u64 * stride,
                size: (end - start) as u64 * stride,
            };
            size += copy.size;
            copies.extend((copy.size > 0).then_some(copy));
        }
        same_size(size_of_val(values) as u64, size)?;
        let (Some(first), Some(last)) = (copies.first(), copies.last()) else { return Ok(()) };
        let covered = first.dst_offset..last.dst_offset + last.size;
        self.gpu().edit(size, |recording| {
            let staged = stage(recording, bytemuck::cast_slice(values))?;
            copies.iter_mut().for_each(|copy| copy.src_offset += staged.offset());
            target.keep_in(recording)?;
            order_upload(recording, target.raw(), covered);
            let device = self.gpu().raw();
            // SAFETY: the ranges are in bounds, apart and not empty, and both buffers are kept.
            unsafe { device.cmd_copy_buffer(recording.raw(), staged.raw(), target.raw(), &copies) };
            Ok(())
        })
    }
}
