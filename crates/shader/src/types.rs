/// A kind of number in a shader. A `bool` in a buffer or block is a [`Uint`](Self::Uint).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    /// A float of this many bytes.
    Float(u32),
    /// A signed integer of this many bytes.
    Int(u32),
    /// An unsigned integer of this many bytes.
    Uint(u32),
}

impl Scalar {
    /// The size in bytes.
    pub fn size(self) -> u32 {
        let (Self::Float(size) | Self::Int(size) | Self::Uint(size)) = self;
        size
    }
}

/// A type as it is laid out in a buffer or block. Offsets and strides are in bytes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Type {
    /// A scalar, vector or matrix.
    Numbers {
        /// The type of each component.
        scalar: Scalar,
        /// The number of components in a column, and the stride between them.
        rows: (u32, u32),
        /// The number of columns, and the stride between them.
        columns: (u32, u32),
    },
    /// An array.
    Array {
        /// The type of each element.
        element: Box<Type>,
        /// The number of elements, or `None` if the buffer's size decides it.
        len: Option<u32>,
        /// The distance between elements.
        stride: u32,
    },
    /// A struct or block.
    Struct(Vec<Member>),
    /// The address of a buffer.
    Address,
}

/// A field of a struct or block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    /// The field's name.
    pub name: String,
    /// Its distance from the start of the struct, in bytes.
    pub offset: u32,
    /// Its type.
    pub ty: Type,
}

impl Type {
    /// The bytes up to the end of the last component. An open-ended array counts as empty.
    pub fn size(&self) -> u32 {
        let span = |(count, stride): (u32, u32)| (count - 1).saturating_mul(stride);
        match self {
            Self::Numbers { scalar, rows, columns } => {
                span(*rows).saturating_add(span(*columns)).saturating_add(scalar.size())
            }
            Self::Array { len: None | Some(0), .. } => 0,
            Self::Array { element, len: Some(len), stride } => {
                span((*len, *stride)).saturating_add(element.size())
            }
            Self::Struct(members) => {
                members.iter().map(|it| it.offset.saturating_add(it.ty.size())).max().unwrap_or(0)
            }
            Self::Address => 8,
        }
    }

    /// The fields of a struct; none for other types.
    pub fn members(&self) -> &[Member] {
        if let Self::Struct(members) = self { members } else { &[] }
    }

    /// The stride of a block that is nothing but one open-ended array.
    pub fn stride(&self) -> Option<u32> {
        match self.members() {
            [Member { offset: 0, ty: Self::Array { len: None, stride, .. }, .. }] => Some(*stride),
            _ => None,
        }
    }
}
