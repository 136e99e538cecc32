use crate::tables::FIELDS;
use crate::{Error, Result};

/// Far more than an instance needs, and small enough for a row of a data texture.
const LARGEST_STRIDE: usize = 4096;

/// Something that an instance's struct may hold. What it lacks has no effect, or is the batch's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// Three floats.
    Position,
    /// Two floats, x and y.
    Position2d,
    /// A quaternion of any length: four floats, xyzw.
    Rotation,
    /// One float: radians, counter-clockwise around z.
    Angle,
    /// Three floats. A negative one mirrors.
    Scale,
    /// One float.
    UniformScale,
    /// Two floats that scale x and y. A negative one flips.
    Size2d,
    /// Two floats: the point of a unit quad that sits at the position, from (0, 0) at its
    /// bottom left to (1, 1).
    Pivot,
    /// Twelve floats: the three rows of a 3x4 matrix, which may shear.
    Affine,
    /// A [`ModelId`](crate::ModelId). One that the scene lacks counts as none, as do the next two kinds.
    Model,
    /// A [`MaterialId`](crate::MaterialId) that replaces all of the model's.
    Material,
    /// A [`Color`](crate::Color) that tints.
    Color,
    /// Four floats that tint: linear red, green, blue and alpha.
    LinearColor,
    /// One float: 0 keeps the colour and 1 gives its luminance, before the tint.
    Greyscale,
    /// A [`TextureId`](crate::TextureId) that replaces the material's, such as an atlas cell.
    Cell,
    /// Four floats: UVs are multiplied by the first two, and the last two are added.
    Tiling,
    /// One float that replaces the cutoff of a cutout material.
    Cutoff,
    /// An `i32` in the range of an `i16`, for [`Order`](crate::Order).
    Layer,
    /// One float, for [`Order::ByKey`](crate::Order::ByKey).
    SortKey,
    /// This many 32-bit words, which custom materials read bit for bit.
    Custom(u16),
    /// A [`Playback`](crate::Playback).
    Animation,
}

impl Field {
    /// Its number in `tables.glsl`, and its size in words.
    pub(crate) const fn slot_and_words(self) -> (usize, usize) {
        match self {
            Self::Position => (0, 3),
            Self::Position2d => (1, 2),
            Self::Rotation => (2, 4),
            Self::Angle => (3, 1),
            Self::Scale => (4, 3),
            Self::UniformScale => (5, 1),
            Self::Size2d => (6, 2),
            Self::Pivot => (7, 2),
            Self::Affine => (8, 12),
            Self::Model => (9, 1),
            Self::Material => (10, 1),
            Self::Color => (11, 1),
            Self::LinearColor => (12, 4),
            Self::Greyscale => (13, 1),
            Self::Cell => (14, 1),
            Self::Tiling => (15, 4),
            Self::Cutoff => (16, 1),
            Self::Layer => (17, 1),
            Self::SortKey => (18, 1),
            Self::Custom(words) => (19, words as usize),
            Self::Animation => (20, 3),
        }
    }

    /// The bit that stands for it among a batch's features.
    pub(crate) const fn bit(self) -> u32 {
        1 << self.slot_and_words().0
    }
}

/// Where the fields of an instance's struct are, in bytes.
///
/// ```
/// use massdraw::{Field, Layout};
/// use std::mem::offset_of;
///
/// #[repr(C)]
/// struct Boid { velocity: [f32; 3], position: [f32; 3] }
/// const BOID: Layout = Layout::of::<Boid>().with(Field::Position, offset_of!(Boid, position));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    stride: usize,
    fields: [Option<(Field, usize)>; FIELDS],
}

impl Layout {
    /// A struct of `stride` bytes, with no fields yet.
    pub const fn new(stride: usize) -> Self {
        Self { stride, fields: [None; FIELDS] }
    }

    /// A struct of the size of `T`, with no fields yet.
    pub const fn of<T>() -> Self {
        Self::new(size_of::<T>())
    }

    /// Adds a field that starts `offset` bytes into the struct.
    #[must_use]
    pub const fn with(mut self, field: Field, offset: usize) -> Self {
        self.fields[field.slot_and_words().0] = Some((field, offset));
        self
    }

    /// Adds all the fields of a struct that starts `offset` bytes into this one.
    #[must_use]
    pub const fn with_all(mut self, inner: Self, offset: usize) -> Self {
        let mut slot = 0;
        while slot < FIELDS {
            if let Some((field, inner_offset)) = inner.fields[slot] {
                self = self.with(field, offset + inner_offset);
            }
            slot += 1;
        }
        self
    }

    /// The size of the struct in bytes.
    pub const fn stride(&self) -> usize {
        self.stride
    }

    /// The number of RGBA32F texels that one instance takes in a data texture.
    pub const fn texels(&self) -> usize {
        self.stride.div_ceil(16)
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (Field, usize)> {
        self.fields.iter().flatten().copied()
    }

    pub(crate) fn has(&self, field: Field) -> bool {
        self.offset(field).is_some()
    }

    #[inline]
    pub(crate) fn offset(&self, field: Field) -> Option<usize> {
        self.fields[field.slot_and_words().0].map(|(_, offset)| offset)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        use Field::*;
        let stride = self.stride;
        if !(4..=LARGEST_STRIDE).contains(&stride) || !stride.is_multiple_of(4) {
            return Err(Error::BadStride(stride));
        }
        for (field, offset) in self.fields() {
            if !offset.is_multiple_of(4)
                || offset.saturating_add(4 * field.slot_and_words().1) > stride
            {
                return Err(Error::BadField { field, offset, stride });
            }
        }
        let rivals = [
            &[Affine, Position, Position2d][..],
            &[Affine, Rotation, Angle],
            &[Affine, Scale, UniformScale, Size2d],
        ];
        for rivals in rivals {
            let mut present = rivals.iter().filter(|&&field| self.has(field));
            if let (Some(&one), Some(&other)) = (present.next(), present.next()) {
                return Err(Error::ConflictingFields(one, other));
            }
        }
        Ok(())
    }

    /// Fails unless the layout is sound and describes a struct of `size` bytes.
    pub(crate) fn validate_for(&self, size: usize) -> Result<()> {
        self.validate()?;
        if size == self.stride {
            Ok(())
        } else {
            Err(Error::WrongStride { layout: self.stride, rust: size })
        }
    }
}
