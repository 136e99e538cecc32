//! Keeps a cutout from thinning or swelling in the distance.

use super::{Image, ImageFormat};

/// For each level, the factor for alpha that brings the share of texels at or above `cutoff`
/// nearest to that of level 0. It is 1 where no other does better, and for compressed levels.
pub fn coverage_scales(levels: &[Image], cutoff: f32) -> Vec<f32> {
    let mut scales = vec![1.0; levels.len()];
    // No factor changes what passes a cutoff of 0.
    if cutoff <= 0.0 || levels.iter().any(|level| level.format != ImageFormat::Rgba8) {
        return scales;
    }
    let unscaled = (0..256).find(|&alpha| alpha as f32 / 255.0 >= cutoff).unwrap_or(256);
    let mut wanted = None;
    for (level, scale) in levels.iter().zip(&mut scales) {
        let shares = shares_at_or_above(level);
        let wanted = *wanted.get_or_insert(shares[unscaled]);
        // Errors are not negative, so their bits sort as they do.
        let cost =
            |&least: &usize| ((shares[least] - wanted).abs().to_bits(), least.abs_diff(unscaled));
        if let Some(least) = (1..=256).min_by_key(cost).filter(|&least| least != unscaled) {
            // Puts the cutoff midway between the last alpha that fails and the first that passes.
            *scale = cutoff * 255.0 / (least as f32 - 0.5);
        }
    }
    scales
}

/// Entry `a` is the share of texels whose alpha is at least `a`.
fn shares_at_or_above(level: &Image) -> [f64; 257] {
    let mut counts = [0_u32; 257];
    for texel in level.rgba() {
        counts[usize::from(texel[3])] += 1;
    }
    for alpha in (0..256).rev() {
        counts[alpha] += counts[alpha + 1];
    }
    counts.map(|count| f64::from(count) / f64::from(counts[0]))
}
