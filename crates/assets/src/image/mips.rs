//! Mip chains that keep brightness, and show no fringe around cutouts.

use std::ops::Range;

use glam::Vec4;

use super::{Image, ImageFormat, halved};
use crate::srgb::Tables;

impl Image {
    /// Every mip level, from level 0.
    ///
    /// A block-compressed image has just the levels of its file. An RGBA8 image goes down to 1x1:
    /// levels that its file lacks are box-filtered in linear light, weighted by alpha. In each, level
    /// 0 included, fully transparent texels take the colour of visible ones nearby, so that filtering
    /// blends no stray colour into an edge. Where alpha will be ignored, call [`Self::into_opaque`]
    /// first. The levels of an [`ImageFormat::Rgba8Linear`] image are plain averages.
    pub fn mip_chain(&self) -> Vec<Image> {
        let mut levels = vec![self.clone()];
        let stored = std::mem::take(&mut levels[0].stored_mips);
        levels.extend(stored);
        if !self.format.is_rgba8() {
            return levels;
        }
        while let Some(last) = levels.last().filter(|last| last.size != [1, 1]) {
            levels.push(if self.format == ImageFormat::Rgba8Linear {
                let widen = |texel: [u8; 4]| Vec4::from_array(texel.map(f32::from));
                downsample(last, widen, |sum| (sum + 0.5).to_array().map(|channel| channel as u8))
            } else {
                let tables = Tables::get();
                downsample(last, |texel| tables.premultiply(texel), |sum| tables.unpremultiply(sum))
            });
        }
        if self.format == ImageFormat::Rgba8Linear {
            return levels;
        }
        for level in (1..levels.len()).rev() {
            let (finer, coarser) = levels.split_at_mut(level);
            color_transparent_texels(&mut finer[level - 1], &coarser[0]);
        }
        levels
    }

    /// The image with every alpha at 255, so that [`Self::mip_chain`] keeps all of its colours.
    /// A linear or block-compressed image is unchanged.
    #[must_use]
    pub fn into_opaque(mut self) -> Self {
        if self.format == ImageFormat::Rgba8 {
            self.rgba_mut().iter_mut().for_each(|texel| texel[3] = u8::MAX);
            self.stored_mips = self.stored_mips.into_iter().map(Self::into_opaque).collect();
        }
        self
    }
}

/// The source texels under texel `index` of the next level, along one axis, with their shares.
fn footprint(index: usize, source_edge: usize) -> impl Iterator<Item = (usize, f32)> {
    let (count, shares) = if source_edge == 1 {
        (1, [1.0, 0.0, 0.0])
    } else if source_edge.is_multiple_of(2) {
        (2, [0.5, 0.5, 0.0])
    } else {
        // Each of n texels covers 2 + 1/n of the 2n + 1 above: one whole, and part of each neighbour.
        let n = source_edge / 2;
        (3, [n - index, n, index + 1].map(|part| part as f32 / source_edge as f32))
    };
    (0..count).map(move |tap| (2 * index + tap, shares[tap]))
}

/// Texels are averaged in the form that `decode` gives.
fn downsample(
    source: &Image,
    decode: impl Fn([u8; 4]) -> Vec4,
    encode: impl Fn(Vec4) -> [u8; 4],
) -> Image {
    let size = halved(source.size);
    let [source_width, source_height] = source.size.map(|edge| edge as usize);
    let [width, height] = size.map(|edge| edge as usize);

    let mut texels = Vec::with_capacity(width * height);
    let mut columns = vec![Vec4::ZERO; source_width];
    for y in 0..height {
        columns.fill(Vec4::ZERO);
        for (source_y, share) in footprint(y, source_height) {
            for (sum, &texel) in columns.iter_mut().zip(source.row(source_y)) {
                *sum += decode(texel) * share;
            }
        }
        texels.extend((0..width).map(|x| {
            let taps = footprint(x, source_width).map(|(column, share)| columns[column] * share);
            encode(taps.sum())
        }));
    }
    Image { format: source.format, ..Image::from_texels(size, texels) }
}

/// Bilinear filtering mixes a texel with its eight neighbours, so those come first. Trilinear
/// filtering also mixes it with the coarser level, which colours the rest.
fn color_transparent_texels(level: &mut Image, coarser: &Image) {
    if level.is_opaque_rgba8() {
        return;
    }
    let tables = Tables::get();
    let [width, height] = level.size.map(|edge| edge as usize);
    let mut column_alphas = vec![0; width];
    for y in 0..height {
        // Most transparent texels have no visible neighbour, and this finds that out cheaply.
        column_alphas.fill(0);
        for row in around(y, height) {
            for (alphas, texel) in column_alphas.iter_mut().zip(level.row(row)) {
                *alphas |= texel[3];
            }
        }
        let coarser_row = coarser.row((y / 2).min(coarser.size[1] as usize - 1));
        for x in 0..width {
            if level.rgba()[y * width + x][3] != 0 {
                continue;
            }
            let columns = around(x, width);
            let [r, g, b, _] = if column_alphas[columns.clone()].iter().any(|&alphas| alphas != 0) {
                let neighbours = around(y, height).flat_map(|row| &level.row(row)[columns.clone()]);
                tables.unpremultiply(neighbours.map(|&texel| tables.premultiply(texel)).sum())
            } else {
                coarser_row[(x / 2).min(coarser_row.len() - 1)]
            };
            level.rgba_mut()[y * width + x] = [r, g, b, 0];
        }
    }
}

fn around(index: usize, edge: usize) -> Range<usize> {
    index.saturating_sub(1)..edge.min(index + 2)
}
