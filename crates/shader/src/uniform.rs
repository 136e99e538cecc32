use std::fmt;

use crate::{Scalar, Type};

/// The type of a uniform, on either side: numbers, or an array of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct UniformShape {
    /// The type of each component.
    pub scalar: Scalar,
    /// The number of components in a column.
    pub rows: u32,
    /// The number of columns.
    pub columns: u32,
    /// The length, if it is an array.
    pub len: Option<u32>,
}

impl UniformShape {
    /// Whether a uniform of this shape can be set to a value of shape `given`. A shorter array
    /// sets the first elements.
    pub fn accepts(self, given: Self) -> bool {
        let fits = match (self.len, given.len) {
            (Some(room), Some(len)) => len <= room,
            (room, len) => room == len,
        };
        fits && Self { len: self.len, ..given } == self
    }
}

impl fmt::Display for UniformShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.scalar {
            Scalar::Float(_) => 'f',
            Scalar::Int(_) => 'i',
            Scalar::Uint(_) => 'u',
        };
        if let Some(len) = self.len {
            write!(f, "an array of {len}, each ")?;
        }
        match (self.rows, self.columns) {
            (1, 1) => write!(f, "one ")?,
            (rows, 1) => write!(f, "a vector of {rows} ")?,
            (rows, columns) => write!(f, "a {rows}x{columns} matrix of ")?,
        }
        write!(f, "{letter}{}", self.scalar.size() * 8)
    }
}

/// A Rust value that a shader's uniform can be set to.
pub trait Uniform {
    /// The value's type.
    fn shape(&self) -> UniformShape;
    /// Hands over each component's bytes: element by element, column by column.
    fn components(&self, each: &mut dyn FnMut(&[u8]));
}

/// A [`Uniform`] that is not an array.
pub trait Element: Uniform {
    const SHAPE: UniformShape;
}

macro_rules! uniforms {
    ($scalar:expr, $rows:literal x $columns:literal, |$it:ident| $numbers:expr; $($ty:ty),*) => {$(
        impl Element for $ty {
            const SHAPE: UniformShape = UniformShape { scalar: $scalar, rows: $rows, columns: $columns, len: None };
        }
        impl Uniform for $ty {
            fn shape(&self) -> UniformShape {
                Self::SHAPE
            }
            fn components(&self, each: &mut dyn FnMut(&[u8])) {
                let $it = *self;
                $numbers.iter().for_each(|number| each(&number.to_ne_bytes()));
            }
        }
    )*};
}

macro_rules! vectors {
    ($scalar:expr, $one:ty, $two:ty, $three:ty, $four:ty) => {
        uniforms!($scalar, 1 x 1, |it| [it]; $one);
        uniforms!($scalar, 2 x 1, |it| it.to_array(); $two);
        uniforms!($scalar, 3 x 1, |it| it.to_array(); $three);
        uniforms!($scalar, 4 x 1, |it| it.to_array(); $four);
    };
}

vectors!(Scalar::Float(4), f32, glam::Vec2, glam::Vec3, glam::Vec4);
vectors!(Scalar::Int(4), i32, glam::IVec2, glam::IVec3, glam::IVec4);
vectors!(Scalar::Uint(4), u32, glam::UVec2, glam::UVec3, glam::UVec4);
uniforms!(Scalar::Float(8), 1 x 1, |it| [it]; f64);
uniforms!(Scalar::Uint(8), 1 x 1, |it| [it]; u64);
uniforms!(Scalar::Uint(8), 1 x 1, |it| [it as u64]; usize);
uniforms!(Scalar::Uint(4), 1 x 1, |it| [u32::from(it)]; bool);
uniforms!(Scalar::Float(4), 3 x 1, |it| it.to_array(); glam::Vec3A);
uniforms!(Scalar::Float(4), 4 x 1, |it| it.to_array(); glam::Quat);
uniforms!(Scalar::Float(4), 2 x 2, |it| it.to_cols_array(); glam::Mat2);
uniforms!(Scalar::Float(4), 3 x 3, |it| it.to_cols_array(); glam::Mat3);
uniforms!(Scalar::Float(4), 4 x 4, |it| it.to_cols_array(); glam::Mat4);

impl<T: Element> Uniform for [T] {
    fn shape(&self) -> UniformShape {
        UniformShape { len: Some(self.len().try_into().unwrap_or(u32::MAX)), ..T::SHAPE }
    }

    fn components(&self, each: &mut dyn FnMut(&[u8])) {
        self.iter().for_each(|element| element.components(each));
    }
}

impl<T: Element, const N: usize> Uniform for [T; N] {
    fn shape(&self) -> UniformShape {
        self.as_slice().shape()
    }

    fn components(&self, each: &mut dyn FnMut(&[u8])) {
        self.as_slice().components(each);
    }
}

impl<T: Uniform + ?Sized> Uniform for &T {
    fn shape(&self) -> UniformShape {
        (**self).shape()
    }

    fn components(&self, each: &mut dyn FnMut(&[u8])) {
        (**self).components(each);
    }
}

/// Where a uniform's components go in its block.
#[derive(Debug, Clone)]
pub(crate) struct Field {
    pub shape: UniformShape,
    /// In the order of [`Uniform::components`].
    pub offsets: Vec<u32>,
    pub is_address: bool,
}

/// Calls `found` for each settable part of `ty`, named as in the source: `light.tint`, `lights[2].tint`.
pub(crate) fn fields(name: &str, offset: u32, ty: &Type, found: &mut impl FnMut(String, Field)) {
    let (element, len, stride) = match ty {
        Type::Array { element, len, stride } => (&**element, Some(len.unwrap_or(0)), *stride),
        single => (single, None, 0),
    };
    let starts = (0..len.unwrap_or(1)).map(|index| offset + index * stride);
    match (element, len) {
        (&Type::Numbers { scalar, rows, columns }, _) => {
            let column_starts =
                starts.flat_map(|start| (0..columns.0).map(move |it| start + it * columns.1));
            let offsets =
                column_starts.flat_map(|start| (0..rows.0).map(move |it| start + it * rows.1));
            let shape = UniformShape { scalar, rows: rows.0, columns: columns.0, len };
            found(name.to_owned(), Field { shape, offsets: offsets.collect(), is_address: false });
        }
        (Type::Address, None) => {
            found(
                name.to_owned(),
                Field { shape: u64::SHAPE, offsets: vec![offset], is_address: true },
            );
        }
        (Type::Struct(members), None) => {
            for member in members {
                let dot = if name.is_empty() { "" } else { "." };
                fields(
                    &format!("{name}{dot}{}", member.name),
                    offset + member.offset,
                    &member.ty,
                    found,
                );
            }
        }
        _ => starts
            .enumerate()
            .for_each(|(index, start)| fields(&format!("{name}[{index}]"), start, element, found)),
    }
}
