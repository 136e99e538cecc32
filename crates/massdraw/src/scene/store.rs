//! The instances that a scene stores itself, in a buffer or a data texture.

use std::ops::Range;

use massdraw_memory::Region;
use massdraw_shader::{Resource, Slot};
use rayon::prelude::*;

use super::named::{Bounds, Named};
use crate::error::within_limit;
use crate::source::Memory;
use crate::table::grown;
use crate::{Buffer, Format, Gpu, Instance, Layout, Result, Source, Texture, TextureDesc};

/// A data texture's most columns and rows, which every device allows.
const EDGE: u32 = 4096;
/// The most rows that one upload to a data texture takes: 8 MiB of staging memory.
const ROWS_PER_UPLOAD: usize = 128;
/// Fewer instances than this are not worth another thread, or staging memory of their own.
const BULK: usize = 4096;

/// Where a scene keeps a batch's instances.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Storage {
    /// A storage buffer, tightly packed.
    #[default]
    Buffer,
    /// An RGBA32F texture array, with [a whole number of texels](Layout::texels) per instance.
    Texture,
}

pub(super) struct Store {
    pub source: Source,
    /// What kernels are bound to.
    pub slot: Slot,
    pub named: Named,
}

impl Store {
    /// `len` zeroed instances.
    pub fn new(gpu: &Gpu, storage: Storage, layout: Layout, len: usize) -> Result<Self> {
        let memory = match storage {
            Storage::Buffer => {
                Memory::Buffer(Buffer::zeroed(gpu, len.saturating_mul(layout.stride() / 4))?)
            }
            Storage::Texture => {
                let [width, height, layers] = texture_size(layout, len);
                Memory::Texture(Texture::new(
                    gpu,
                    TextureDesc::array(Format::Rgba32Float, [width, height], layers),
                )?)
            }
        };
        let source = Source::new(memory, layout, len)?;
        Ok(Self { slot: Slot::new(resource(&source)?), source, named: Named::new() })
    }

    /// Makes room for `len` instances, without counting them yet.
    pub fn reserve(&mut self, len: usize) -> Result<()> {
        let (words, source) = (self.source.stride_words() as usize, &mut self.source);
        within_limit("the number of instances in a batch", len as u64, source.most_instances())?;
        let capacity = match &source.memory {
            Memory::Buffer(buffer) => buffer.len() / words,
            Memory::Texture(texture) => texture.texel_count() as usize * 4 / words,
        };
        if len > capacity {
            let capacity =
                grown(capacity, len, source.gpu().limits().max_allocation as usize / 4 / words);
            source.memory = match &source.memory {
                Memory::Buffer(buffer) => Memory::Buffer(buffer.moved(capacity * words)?),
                Memory::Texture(texture) => {
                    Memory::Texture(texture.moved(texture_size(source.layout, capacity))?)
                }
            };
            self.slot.set(resource(source)?);
        }
        Ok(())
    }

    /// `len` is within what was reserved.
    pub fn set_len(&mut self, len: usize) -> Result<()> {
        self.source.len = len as u32;
        self.slot.set(resource(&self.source)?);
        Ok(())
    }

    /// Uploads `make(index)` for each index in `range`, which is within what was reserved.
    /// Returns the number of bytes.
    pub fn fill<T: Instance>(
        &self,
        range: Range<usize>,
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<u64> {
        let stride = 4 * self.source.stride_words() as usize;
        let encode = |first: usize, bytes: &mut [u8]| {
            let run = |(run, bytes): (usize, &mut [u8])| {
                let mut named = Bounds::EMPTY;
                for (target, index) in bytes.chunks_exact_mut(stride).zip(first + run * BULK..) {
                    let ((value, padding), instance) =
                        (target.split_at_mut(size_of::<T>()), make(index));
                    value.copy_from_slice(bytemuck::bytes_of(&instance));
                    padding.iter_mut().for_each(|byte| *byte = 0);
                    named.include(&T::LAYOUT, bytemuck::bytes_of(&instance));
                }
                self.named.widen(named);
            };
            if bytes.len() <= BULK * stride {
                run((0, bytes))
            } else {
                bytes.par_chunks_mut(BULK * stride).enumerate().for_each(run)
            }
        };
        let encoded = |first: usize, len: usize| {
            let mut bytes = vec![0; len * stride];
            encode(first, &mut bytes);
            bytes
        };
        match &self.source.memory {
            Memory::Buffer(buffer) => {
                let target = buffer.slice(range.start * stride / 4..range.end * stride / 4)?;
                if range.len() < BULK {
                    target.cast()?.write(0, &encoded(range.start, range.len()))?;
                } else {
                    target.cast::<T>()?.write_with(|at, values| {
                        encode(range.start + at, bytemuck::cast_slice_mut(values))
                    })?;
                }
            }
            Memory::Texture(texture) => {
                let piece = ROWS_PER_UPLOAD * per_row(self.source.layout);
                for first in range.clone().step_by(piece) {
                    let instances = first..range.end.min(first + piece);
                    let regions: Vec<_> =
                        rectangles(self.source.layout, instances.clone()).collect();
                    if instances.len() < BULK {
                        texture.write_regions(&regions, &encoded(first, instances.len()))?;
                    } else {
                        texture.write_regions_with(&regions, |bytes| encode(first, bytes))?;
                    }
                }
            }
        }
        Ok((range.len() * stride) as u64)
    }

    pub fn read<T: Instance>(&self) -> Result<Vec<T>> {
        let (len, words) = (self.source.len as usize, self.source.stride_words() as usize);
        let all = match &self.source.memory {
            Memory::Buffer(buffer) => buffer.slice(..len * words)?.read()?,
            Memory::Texture(texture) => texture.read::<u32>()?,
        };
        let decode = |words: &[u32]| {
            bytemuck::pod_read_unaligned(&bytemuck::cast_slice(words)[..size_of::<T>()])
        };
        Ok(all.chunks_exact(words).take(len).map(decode).collect())
    }
}

/// A kernel sees just the batch's length of a buffer, so it needs no guard.
fn resource(source: &Source) -> Result<Resource> {
    Ok(match &source.memory {
        Memory::Buffer(buffer) => Resource::Buffer {
            range: buffer
                .slice(..source.len as usize * source.stride_words() as usize)?
                .range()
                .clone(),
            stride: Some(source.layout.stride() as u32),
            as_words: true,
        },
        Memory::Texture(texture) => Resource::Texture(texture.clone(), None),
    })
}

/// A row holds whole instances. Its width never changes, so growing moves no texel.
fn per_row(layout: Layout) -> usize {
    EDGE as usize / layout.texels()
}

fn texture_size(layout: Layout, capacity: usize) -> [u32; 3] {
    let rows = u32::try_from(capacity.div_ceil(per_row(layout)).max(1)).unwrap_or(u32::MAX);
    [(per_row(layout) * layout.texels()) as u32, rows.min(EDGE), rows.div_ceil(EDGE)]
}

/// Cuts a range of instances into parts of a row, and runs of whole rows within one layer.
fn rectangles(layout: Layout, mut range: Range<usize>) -> impl Iterator<Item = Region> {
    let (per_row, texels) = (per_row(layout), layout.texels());
    std::iter::from_fn(move || {
        let (row, column) = ((range.start / per_row) as u32, range.start % per_row);
        let across = Some(range.len().min(per_row - column)).filter(|&across| across > 0)?;
        let whole_rows = if across == per_row { (range.len() / per_row) as u32 } else { 1 };
        let down = whole_rows.min(EDGE - row % EDGE);
        range.start += across * down as usize;
        let origin = [(column * texels) as u32, row % EDGE, row / EDGE];
        Some(Region { origin, size: [(across * texels) as u32, down, 1] })
    })
}
