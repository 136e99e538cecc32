//! Which models and materials a stored batch's instances name.
//!
//! The lists and the ids are sized for the worst that an instance can be. Knowing that a batch of
//! shrubs never names the scene's largest model keeps that bound tight, at no cost to the user.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Field, Layout, ModelId};

/// The fields that hold an index into one of the scene's tables.
const FIELDS: [Field; 2] = [Field::Model, Field::Material];

/// For each of [`FIELDS`], the least and the greatest number but zero that was ever written.
pub(super) struct Named([[AtomicU32; 2]; 2]);

/// The same for a few instances.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Bounds([[u32; 2]; 2]);

impl Bounds {
    pub const EMPTY: Self = Self([[u32::MAX, 0]; 2]);
    pub const ALL: Self = Self([[1, u32::MAX]; 2]);

    #[inline]
    pub fn include(&mut self, layout: &Layout, instance: &[u8]) {
        for (field, [least, greatest]) in FIELDS.into_iter().zip(&mut self.0) {
            // Every kind of id holds its number alike.
            let id = |at: usize| bytemuck::pod_read_unaligned::<ModelId>(&instance[at..at + 4]);
            let number = layout.offset(field).map_or(0, |at| id(at).number());
            if number != 0 {
                (*least, *greatest) = (number.min(*least), number.max(*greatest));
            }
        }
    }

    /// The rows that `field` can name, in a table of `len`.
    pub fn rows(&self, field: Field, len: usize) -> Range<usize> {
        let [least, greatest] = self.0[usize::from(field == FIELDS[1])].map(|it| it as usize);
        least.min(len)..greatest.saturating_add(1).max(least).min(len)
    }
}

impl Named {
    pub fn new() -> Self {
        Self(Bounds::EMPTY.0.map(|pair| pair.map(AtomicU32::new)))
    }

    pub fn widen(&self, bounds: Bounds) {
        if bounds == Bounds::EMPTY {
            return;
        }
        for ([least, greatest], [new_least, new_greatest]) in self.0.iter().zip(bounds.0) {
            least.fetch_min(new_least, Ordering::Relaxed);
            greatest.fetch_max(new_greatest, Ordering::Relaxed);
        }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds(self.0.each_ref().map(|pair| pair.each_ref().map(|it| it.load(Ordering::Relaxed))))
    }
}
