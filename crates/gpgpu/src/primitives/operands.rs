//! Checks on a call's buffers. The shaders reach them by address, so these keep them in bounds.

use bytemuck::Pod;
use massdraw_device::Commands;
use massdraw_memory::{Buffer, BufferRange};

use super::{Error, Primitives, Result};

/// How many elements of its buffers a primitive works on, from the first.
#[derive(Clone, Copy)]
pub enum Count<'a> {
    /// All of them. For fewer, pass slices.
    All,
    /// The one number in this buffer when the work runs, or all of them if that is fewer.
    Gpu(&'a Buffer<u32>),
}

/// A [`Count`] whose buffers have been checked.
#[derive(Clone, Copy)]
pub(super) struct Extent<'a> {
    pub count: Count<'a>,
    /// Below 2^30.
    pub capacity: u32,
}

/// One of a call's buffers.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    name: &'static str,
    range: &'a BufferRange,
    element_size: usize,
    is_written: bool,
    length: Length,
}

#[derive(Clone, Copy)]
enum Length {
    OfFirstOperand,
    One,
    Any,
}

impl<'a> Operand<'a> {
    pub fn read<T: Pod>(name: &'static str, buffer: &'a Buffer<T>) -> Self {
        let (range, element_size) = (buffer.range(), size_of::<T>());
        Self { name, range, element_size, is_written: false, length: Length::OfFirstOperand }
    }

    pub fn written<T: Pod>(name: &'static str, buffer: &'a Buffer<T>) -> Self {
        Self { is_written: true, ..Self::read(name, buffer) }
    }

    pub fn single(self) -> Self {
        Self { length: Length::One, ..self }
    }

    pub fn of_any_length(self) -> Self {
        Self { length: Length::Any, ..self }
    }

    fn len(&self) -> usize {
        (self.range.size() / self.element_size as u64) as usize
    }

    fn check_layout(&self, first_len: usize) -> Result<()> {
        let (name, len) = (self.name, self.len());
        let (size, offset, bytes) = (self.element_size, self.range.offset(), self.range.size());
        let wanted = match self.length {
            Length::OfFirstOperand => first_len,
            Length::One => 1,
            Length::Any => len,
        };
        if !size.is_multiple_of(4) {
            Err(Error::WrongElement { name, size, wanted: "a multiple of 4" })
        } else if !offset.is_multiple_of(4) {
            Err(Error::Misaligned { name, offset })
        } else if bytes > u32::MAX.into() {
            Err(Error::TooLarge { name, bytes })
        } else if len != wanted {
            Err(Error::WrongLength { name, len, wanted })
        } else {
            Ok(())
        }
    }
}

impl Primitives {
    /// Checks a whole call before any of it is recorded. The first operand sets the capacity.
    pub(super) fn check<'a>(
        &self,
        commands: &Commands,
        count: Count<'a>,
        operands: &[Operand],
    ) -> Result<Extent<'a>> {
        let same_device =
            |name, device| self.gpu.require_same(device).map_err(|_| Error::WrongDevice { name });
        same_device("commands", commands.gpu())?;
        let counter = match count {
            Count::All => None,
            Count::Gpu(buffer) => Some(Operand::read("count", buffer).single()),
        };
        let all = || operands.iter().chain(&counter);
        for operand in all() {
            same_device(operand.name, operand.range.device())?;
            operand.check_layout(operands[0].len())?;
            let clashes = |other: &&Operand| {
                other.name != operand.name && other.range.overlaps(operand.range)
            };
            if operand.is_written
                && let Some(other) = all().find(clashes)
            {
                return Err(Error::Overlap { written: operand.name, other: other.name });
            }
        }
        Ok(Extent { count, capacity: operands[0].len() as u32 })
    }
}
