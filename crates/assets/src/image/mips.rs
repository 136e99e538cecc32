//! Mip chains that keep brightness, and show no fringe around cutouts.

use std::borrow::Cow;
use std::ops::Range;

use glam::Vec4;
use rayon::prelude::*;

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
        let stored = [self].into_iter().chain(&self.stored_mips);
        let mut levels: Vec<_> = stored.map(Cow::Borrowed).collect();
        while let Some(last) =
            levels.last().filter(|it| self.format.is_rgba8() && it.size != [1, 1])
        {
            levels.push(Cow::Owned(if self.format == ImageFormat::Rgba8Linear {
                let widen = |texel: [u8; 4]| Vec4::from_array(texel.map(f32::from));
                downsample(last, widen, |sum| (sum + 0.5).to_array().map(|channel| channel as u8))
            } else {
                let tables = Tables::get();
                downsample(last, |texel| tables.premultiply(texel), |sum| tables.unpremultiply(sum))
            }));
        }
        let mut finished: Vec<Image> = Vec::new();
        for level in levels.into_iter().rev() {
            finished.push(match finished.last().filter(|_| self.format == ImageFormat::Rgba8) {
                Some(coarser) if !level.is_opaque_rgba8() => with_colored_gaps(&level, coarser),
                _ => Image { stored_mips: Vec::new(), ..level.into_owned() },
            });
        }
        finished.reverse();
        finished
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

/// An image like `like`, each of whose rows `fill` makes. That gets a scratch row as wide as `like`.
fn from_rows<T: Clone + Default>(
    like: &Image,
    size: [u32; 2],
    fill: impl Fn(usize, &mut [[u8; 4]], &mut [T]) + Sync,
) -> Image {
    /// Fewer are not worth handing to another thread.
    const TEXELS_TOGETHER: usize = 1 << 16;
    let [width, height] = size.map(|edge| edge as usize);
    let mut texels = vec![[0; 4]; width * height];
    let rows = texels.par_chunks_mut(width).enumerate().with_min_len(TEXELS_TOGETHER / width);
    let scratch = || vec![T::default(); like.size[0] as usize];
    rows.for_each_init(scratch, |scratch, (y, row)| {
        scratch.fill(T::default());
        fill(y, row, scratch);
    });
    Image { format: like.format, ..Image::from_texels(size, texels) }
}

/// Texels are averaged in the form that `decode` gives.
fn downsample(
    source: &Image,
    decode: impl Fn([u8; 4]) -> Vec4 + Sync,
    encode: impl Fn(Vec4) -> [u8; 4] + Sync,
) -> Image {
    let [source_width, source_height] = source.size.map(|edge| edge as usize);
    from_rows(source, halved(source.size), |y, row, columns: &mut [Vec4]| {
        for (source_y, share) in footprint(y, source_height) {
            for (sum, &texel) in columns.iter_mut().zip(source.row(source_y)) {
                *sum += decode(texel) * share;
            }
        }
        for (x, texel) in row.iter_mut().enumerate() {
            let taps = footprint(x, source_width).map(|(column, share)| columns[column] * share);
            *texel = encode(taps.sum());
        }
    })
}

/// Gives transparent texels a colour. Bilinear filtering mixes a texel with its eight neighbours, so
/// those come first. Trilinear filtering also mixes it with the coarser level, which colours the rest.
fn with_colored_gaps(level: &Image, coarser: &Image) -> Image {
    let tables = Tables::get();
    let [width, height] = level.size.map(|edge| edge as usize);
    from_rows(level, level.size, |y, row, column_alphas: &mut [u8]| {
        // Most transparent texels have no visible neighbour, and this finds that out cheaply.
        for near in around(y, height) {
            for (alphas, texel) in column_alphas.iter_mut().zip(level.row(near)) {
                *alphas |= texel[3];
            }
        }
        let coarser_row = coarser.row((y / 2).min(coarser.size[1] as usize - 1));
        row.copy_from_slice(level.row(y));
        for (x, texel) in row.iter_mut().enumerate().filter(|(_, texel)| texel[3] == 0) {
            let columns = around(x, width);
            let alphas =
                column_alphas[columns.start] | column_alphas[x] | column_alphas[columns.end - 1];
            let [r, g, b, _] = if alphas != 0 {
                let neighbours = around(y, height).flat_map(|row| &level.row(row)[columns.clone()]);
                tables.unpremultiply(neighbours.map(|&texel| tables.premultiply(texel)).sum())
            } else {
                coarser_row[(x / 2).min(coarser_row.len() - 1)]
            };
            *texel = [r, g, b, 0];
        }
    })
}

fn around(index: usize, edge: usize) -> Range<usize> {
    index.saturating_sub(1)..edge.min(index + 2)
}
