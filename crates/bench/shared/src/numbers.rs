//! The input of the primitives, and a check that all contenders made the same of it.
//! `peers/cub/cub-peer.cu` has the same functions.

use std::ops::Range;

/// Element `index` of the input. No two are equal. A sort's values are the indices.
#[inline]
pub fn key(index: usize) -> u32 {
    let mix = |bits: u32, factor: u32| (bits ^ bits >> 16).wrapping_mul(factor);
    mix(mix(mix(index as u32, 0x9e37_79b1), 0x85eb_ca77), 1)
}

/// Whether a compaction keeps an element, as it does half of them.
#[inline]
pub fn flag(index: usize) -> u32 {
    key(index) & 1
}

/// A hash of the start, the middle and the end of a result of `len` elements, which `read` fetches.
pub fn checksum<E>(
    len: usize,
    mut read: impl FnMut(Range<usize>) -> Result<Vec<u32>, E>,
) -> Result<u32, E> {
    let window = len.min(1024);
    let mut sum = len as u32;
    for start in [0, (len - window) / 2, len - window] {
        let words = read(start..start + window)?;
        sum = words.iter().fold(sum, |sum, &word| sum.wrapping_mul(31).wrapping_add(word));
    }
    Ok(sum)
}
