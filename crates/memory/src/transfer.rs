//! Moving texels into, out of and between textures.

use std::ops::Range;

use ash::vk::{self, ImageUsageFlags as Usage};
use bytemuck::Pod;
use massdraw_device::{Commands, Recording, Transfer, Way};

use crate::copy::{LONG, copy};
use crate::error::{aligned, same_size};
use crate::staging::{order_upload, stage, stage_with};
use crate::{Buffer, BufferRange, Error, Numeric, Readback, Result};
use crate::{Shape, Texture, TextureDesc, TextureUse};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// A box of texels. The third coordinate is the layer, or the depth in a volume.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Region {
    /// The first texel.
    pub origin: [u32; 3],
    /// The number of texels along each axis.
    pub size: [u32; 3],
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    ToTexture,
    ToBuffer,
}

/// Transfers touch the largest mip level; [`Texture::level`] picks another. Texels are tightly
/// packed, row by row from the top, then layer by layer.
impl Texture {
    /// Overwrites the texture. The write is ordered as [`Buffer::write`] is.
    pub fn write<T: Pod>(&self, texels: &[T]) -> Result<()> {
        self.write_region(self.everything(), texels)
    }

    /// Overwrites a part of the texture.
    pub fn write_region<T: Pod>(&self, region: Region, texels: &[T]) -> Result<()> {
        self.write_regions(&[region], texels)
    }

    /// Overwrites several parts in one command. Each starts after the last texel of the one before.
    pub fn write_regions<T: Pod>(&self, regions: &[Region], texels: &[T]) -> Result<()> {
        let bytes: &[u8] = bytemuck::cast_slice(texels);
        same_size(bytes.len() as u64, self.regions_bytes(regions)?)?;
        if bytes.len() >= LONG {
            let staged = stage_with(&self.gpu, bytes.len(), |staged| copy(staged, bytes))?;
            return self
                .gpu
                .edit(staged.size(), |recording| self.record_upload(recording, regions, &staged));
        }
        self.gpu.edit(bytes.len() as u64, |recording| {
            let staged = stage(recording, bytes)?;
            self.record_upload(recording, regions, &staged)
        })
    }

    /// Like [`write_regions`](Self::write_regions) without an extra copy: `fill` writes all of the
    /// texels straight to staging memory.
    pub fn write_regions_with<T: Pod>(
        &self,
        regions: &[Region],
        fill: impl FnOnce(&mut [T]),
    ) -> Result<()> {
        let bytes = self.regions_bytes(regions)?;
        aligned("the region", bytes, size_of::<T>() as u64)?;
        let staged = stage_with(&self.gpu, bytes as usize / size_of::<T>().max(1), fill)?;
        self.gpu.edit(bytes, |recording| self.record_upload(recording, regions, &staged))
    }

    /// Records a readback of the texels as they are at this point in `commands`.
    pub fn read_later<T: Pod>(&self, commands: &mut Commands) -> Result<Readback<T>> {
        Readback::record(commands, self.format().bytes_of(self.size()), |recording, to| {
            self.record_transfer(recording, &[self.everything()], to, Direction::ToBuffer)
        })
    }

    /// Waits for all submitted work and all writes, and returns the texels.
    pub fn read<T: Pod>(&self) -> Result<Vec<T>> {
        let mut commands = self.gpu.commands()?;
        let readback = self.read_later(&mut commands)?;
        commands.submit()?;
        let texels = readback.wait()?;
        let mut values = bytemuck::zeroed_vec(texels.len());
        copy(&mut values, texels);
        Ok(values)
    }

    /// Records a copy of the texels into a buffer of just their size.
    pub fn copy_to_buffer<T: Pod>(
        &self,
        commands: &mut Commands,
        target: &Buffer<T>,
    ) -> Result<()> {
        same_size(target.range().size(), self.format().bytes_of(self.size()))?;
        let multiple = self.format().block_bytes().max(4).into();
        aligned("the start of the buffer", target.range().offset(), multiple)?;
        self.record_transfer(
            commands.step()?,
            &[self.everything()],
            target.range(),
            Direction::ToBuffer,
        )
    }

    /// A new texture of another size with no mips, which starts with the texels that fit, each in
    /// its place. The copy is ordered as a write is.
    pub fn resized(&self, size: [u32; 3]) -> Result<Self> {
        let (resized, bytes, copy) = self.successor(size)?;
        self.gpu.edit(bytes, |recording| copy(recording, Way::Forward))?;
        Ok(resized)
    }

    /// Like [`resized`](Self::resized), for a texture that takes this one's place, as [`Buffer::moved`] is.
    pub fn moved(&self, size: [u32; 3]) -> Result<Self> {
        self.image.require_usage(Usage::TRANSFER_DST)?;
        let (moved, bytes, copy) = self.successor(size)?;
        self.gpu.move_contents(bytes, copy)?;
        Ok(moved)
    }

    /// A new texture, the bytes that it has in common with this one, and their copy.
    fn successor(&self, size: [u32; 3]) -> Result<(Self, u64, impl Transfer + use<>)> {
        self.image.require_usage(Usage::TRANSFER_SRC)?;
        let desc = TextureDesc { size, levels: 1, ..self.image.desc };
        let resized = Self::new(&self.gpu, desc)?.reinterpret(self.format())?;
        let common = Region {
            origin: [0; 3],
            size: [0, 1, 2].map(|axis| size[axis].min(self.size()[axis])),
        };
        let bytes = self.region_bytes(common).and(resized.region_bytes(common))?;
        let (old, new) = (self.clone(), resized.clone());
        Ok((resized, bytes, move |recording: &mut Recording, way: Way| {
            let (from, to) = way.ends(&old, &new);
            let ((source, _, extent), (target, ..)) = (from.locate(common), to.locate(common));
            let copy = vk::ImageCopy::default()
                .src_subresource(source)
                .dst_subresource(target)
                .extent(extent);
            from.keep_in(recording)?;
            to.keep_in(recording)?;
            recording.barrier();
            let (device, raw) = (recording.device().raw(), recording.raw());
            // SAFETY: the images are distinct, of one format, and kept; the box fits both.
            unsafe { device.cmd_copy_image(raw, from.raw(), GENERAL, to.raw(), GENERAL, &[copy]) };
            Ok(())
        }))
    }

    /// Records a copy into `target` that scales to its size and converts to its format.
    pub fn blit_to(&self, commands: &mut Commands, target: &Self) -> Result<()> {
        for (texture, usage) in [(self, Usage::TRANSFER_SRC), (target, Usage::TRANSFER_DST)] {
            texture.require_own_format()?;
            texture.image.require_usage(usage)?;
            let (format, usage) = (texture.format(), TextureUse::Blitting);
            if !usage.is_supported(&texture.gpu, format) {
                return Err(Error::UnsupportedUse { format, usage });
            }
        }
        let (from, to) = (self.format(), target.format());
        let layers = |it: &Self| (it.shape() != Shape::Volume).then(|| it.size()[2]);
        let same_depth = from == to || !(from.is_depth() || to.is_depth());
        if from.numeric() != to.numeric() || !same_depth {
            return Err(Error::IncompatibleFormats { from, to });
        }
        if layers(self) != layers(target) {
            return Err(Error::BadRegion { region: self.everything(), size: target.size() });
        }
        if self.raw() == target.raw() && self.first_level == target.first_level {
            return Err(Error::Overlap);
        }
        let smooth = from.numeric() == Numeric::Float
            && !from.is_depth()
            && self.size() != target.size()
            && TextureUse::Filtering.is_supported(&self.gpu, from);
        let filter = if smooth { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let corners = |it: &Self| {
            let (layers, start, vk::Extent3D { width, height, depth }) = it.locate(it.everything());
            (layers, [start, vk::Offset3D { x: width as i32, y: height as i32, z: depth as i32 }])
        };
        let ((src_subresource, src_offsets), (dst_subresource, dst_offsets)) =
            (corners(self), corners(target));
        let blit = [vk::ImageBlit { src_subresource, src_offsets, dst_subresource, dst_offsets }];
        let recording = commands.step()?;
        self.keep_in(recording)?;
        target.keep_in(recording)?;
        // SAFETY: formats, layers, filter and overlap were checked above, and both images are kept.
        unsafe {
            self.gpu.raw().cmd_blit_image(
                recording.raw(),
                self.raw(),
                GENERAL,
                target.raw(),
                GENERAL,
                &blit,
                filter,
            );
        }
        Ok(())
    }

    /// Records the making of each smaller mip level from the one before it.
    pub fn generate_mips(&self, commands: &mut Commands) -> Result<()> {
        (1..self.levels())
            .try_for_each(|level| self.level(level - 1)?.blit_to(commands, &self.level(level)?))
    }

    fn everything(&self) -> Region {
        Region { origin: [0; 3], size: self.size() }
    }

    /// Checks `regions` and their order, and returns the size of their texels.
    fn regions_bytes(&self, regions: &[Region]) -> Result<u64> {
        let bytes = regions.iter().map(|&region| self.region_bytes(region)).sum::<Result<_>>()?;
        let in_order = regions.is_sorted_by(|&a, &b| self.numbers(a).end <= self.numbers(b).start);
        if in_order { Ok(bytes) } else { Err(Error::Overlap) }
    }

    /// Checks `region`, and returns the size of its texels.
    fn region_bytes(&self, region: Region) -> Result<u64> {
        let size = self.size();
        let fits = (0..3).all(|axis| {
            let block = if axis < 2 { self.format().block_edge() } else { 1 };
            let (start, len) = (region.origin[axis], region.size[axis]);
            let whole =
                |end: u32| end == size[axis] || (end < size[axis] && end.is_multiple_of(block));
            len > 0 && start.is_multiple_of(block) && start.checked_add(len).is_some_and(whole)
        });
        if fits {
            Ok(self.format().bytes_of(region.size))
        } else {
            Err(Error::BadRegion { region, size })
        }
    }

    /// Splits a region into Vulkan's layers and coordinates.
    fn locate(&self, region: Region) -> (vk::ImageSubresourceLayers, vk::Offset3D, vk::Extent3D) {
        let Region { origin: [x, y, z], size: [width, height, depth] } = region;
        let ((z, depth), (base_array_layer, layer_count)) =
            if self.shape() == Shape::Volume { ((z, depth), (0, 1)) } else { ((0, 1), (z, depth)) };
        let aspect_mask = self.format().aspect();
        (
            vk::ImageSubresourceLayers {
                aspect_mask,
                mip_level: self.first_level,
                base_array_layer,
                layer_count,
            },
            vk::Offset3D { x: x as i32, y: y as i32, z: z as i32 },
            vk::Extent3D { width, height, depth },
        )
    }

    /// Numbering texels row by row turns a box into one range that covers it.
    fn numbers(&self, region: Region) -> Range<u64> {
        let [width, height, _] = self.size().map(u64::from);
        let number = |[x, y, z]: [u32; 3]| {
            (u64::from(self.first_level) << 56)
                + (u64::from(z) * height + u64::from(y)) * width
                + u64::from(x)
        };
        let last = [0, 1, 2].map(|axis| region.origin[axis] + region.size[axis] - 1);
        number(region.origin)..number(last) + 1
    }

    fn record_upload(
        &self,
        recording: &mut Recording,
        regions: &[Region],
        staged: &BufferRange,
    ) -> Result<()> {
        let (Some(&first), Some(&last)) = (regions.first(), regions.last()) else { return Ok(()) };
        order_upload(recording, self.raw(), self.numbers(first).start..self.numbers(last).end);
        self.record_transfer(recording, regions, staged, Direction::ToTexture)
    }

    fn record_transfer(
        &self,
        recording: &mut Recording,
        regions: &[Region],
        buffer: &BufferRange,
        direction: Direction,
    ) -> Result<()> {
        self.image.require_usage(match direction {
            Direction::ToTexture => Usage::TRANSFER_DST,
            Direction::ToBuffer => Usage::TRANSFER_SRC,
        })?;
        self.keep_in(recording)?;
        buffer.keep_in(recording)?;
        let mut start = buffer.offset();
        let copies = regions.iter().map(|&region| {
            let (layers, offset, extent) = self.locate(region);
            let end = start + self.format().bytes_of(region.size);
            vk::BufferImageCopy::default()
                .buffer_offset(std::mem::replace(&mut start, end))
                .image_subresource(layers)
                .image_offset(offset)
                .image_extent(extent)
        });
        let copies: Vec<_> = copies.collect();
        if self.format().is_depth() {
            copies.iter().try_for_each(|it| {
                aligned("the start of a region's depths", it.buffer_offset, 4)
            })?;
        }
        let (device, commands) = (self.gpu.raw(), recording.raw());
        // SAFETY: callers checked the regions, and the buffer's size and alignment; both are kept.
        unsafe {
            if direction == Direction::ToTexture {
                device.cmd_copy_buffer_to_image(
                    commands,
                    buffer.raw(),
                    self.raw(),
                    GENERAL,
                    &copies,
                );
            } else {
                device.cmd_copy_image_to_buffer(
                    commands,
                    self.raw(),
                    GENERAL,
                    buffer.raw(),
                    &copies,
                );
            }
        }
        Ok(())
    }
}
