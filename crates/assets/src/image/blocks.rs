//! Block-compressed images as plain texels, for a GPU that cannot read blocks.

use super::{Image, ImageFormat};

impl Image {
    /// An RGBA8 copy, with the mip levels of its file decoded too.
    #[must_use]
    pub fn decompressed(&self) -> Image {
        let decode = match self.format {
            ImageFormat::Rgba8 | ImageFormat::Rgba8Linear => return self.clone(),
            ImageFormat::Bc1 => bcdec_rs::bc1,
            ImageFormat::Bc3 => bcdec_rs::bc3,
            ImageFormat::Bc7 => bcdec_rs::bc7,
        };
        let [width, height] = self.size.map(|edge| edge as usize);
        let (block_bytes, pitch) = (self.format.byte_length([4, 4]), 4 * width.next_multiple_of(4));
        let (mut texels, mut rows) = (Vec::with_capacity(4 * width * height), vec![0; 4 * pitch]);
        for blocks in self.texels.chunks(block_bytes * width.div_ceil(4)) {
            for (column, block) in blocks.chunks(block_bytes).enumerate() {
                decode(block, &mut rows[16 * column..], pitch);
            }
            rows.chunks(pitch).for_each(|row| texels.extend_from_slice(&row[..4 * width]));
        }
        texels.truncate(4 * width * height);
        let stored_mips = self.stored_mips.iter().map(Self::decompressed).collect();
        Self { size: self.size, format: ImageFormat::Rgba8, texels, stored_mips }
    }
}
