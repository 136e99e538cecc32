//! The sRGB transfer function.

use std::sync::LazyLock;

use glam::{Vec3A, Vec4};

/// The darkest sRGB step is 1/3294 in linear light, so this resolves a fifth of any step.
const LINEAR_STEPS: usize = 1 << 14;

pub(crate) fn to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// The sRGB byte for a linear value, which is clamped to 0..1.
pub fn to_byte(linear: f32) -> u8 {
    let encoded =
        if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

/// Converts texels to and from a form that can be averaged: linear light, times alpha.
pub(crate) struct Tables {
    linear: [f32; 256],
    encoded: [u8; LINEAR_STEPS],
}

impl Tables {
    pub(crate) fn get() -> &'static Self {
        static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
            linear: std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)),
            encoded: std::array::from_fn(|step| to_byte(step as f32 / (LINEAR_STEPS - 1) as f32)),
        });
        &TABLES
    }

    /// The weight, and so `w`, runs from 0 to 255.
    pub(crate) fn premultiply(&self, [r, g, b, a]: [u8; 4]) -> Vec4 {
        let linear = |byte| self.linear[usize::from(byte)];
        Vec4::new(linear(r), linear(g), linear(b), 1.0) * f32::from(a)
    }

    /// The texel for a weighted sum of results of [`Self::premultiply`].
    pub(crate) fn unpremultiply(&self, sum: Vec4) -> [u8; 4] {
        if sum.w == 0.0 {
            return [0; 4];
        }
        let steps = Vec3A::from_vec4(sum) * ((LINEAR_STEPS - 1) as f32 / sum.w) + 0.5;
        let encoded = |step: f32| self.encoded[usize::from(step as u16).min(LINEAR_STEPS - 1)];
        [encoded(steps.x), encoded(steps.y), encoded(steps.z), (sum.w + 0.5) as u8]
    }
}
