use crate::{Field, Format};

/// The result of a `massdraw` call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scene could not be changed or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    /// Out of memory, a lost device and the like, from whichever layer met them.
    #[error(transparent)]
    Device(#[from] massdraw_device::Error),
    #[error(transparent)]
    Memory(massdraw_memory::Error),
    #[error(transparent)]
    Shader(massdraw_shader::Error),
    #[error(transparent)]
    Draw(massdraw_draw::Error),
    #[error(transparent)]
    Kernel(gpgpu::Error),
    #[error(transparent)]
    Primitive(gpgpu::primitives::Error),
    #[error(transparent)]
    Asset(#[from] massdraw_assets::Error),
    #[error("{what} number {number} was removed, or belongs to another scene")]
    UnknownId { what: &'static str, number: u32 },
    #[error("{what} number {number} is still used by {by}")]
    InUse { what: &'static str, number: u32, by: &'static str },
    #[error("the batch was removed, or belongs to another scene")]
    UnknownBatch,
    #[error("the instance was removed")]
    StaleHandle,
    #[error("instance {index} is past the batch's length of {len}")]
    NoSuchInstance { index: usize, len: usize },
    #[error("this batch {0}")]
    WrongKindOfBatch(&'static str),
    #[error("a stride of {0} bytes is not a positive multiple of 4, up to 4096")]
    BadStride(usize),
    #[error(
        "{field:?} at byte {offset} is not on a multiple of 4, or not within the stride of {stride}"
    )]
    BadField { field: Field, offset: usize, stride: usize },
    #[error("a layout cannot have both {0:?} and {1:?}")]
    ConflictingFields(Field, Field),
    #[error("the layout's stride is {layout} bytes, but the Rust type has {rust}")]
    WrongStride { layout: usize, rust: usize },
    #[error("{what} must be a 2D {wanted:?} texture, not {given:?}")]
    WrongTexture { what: &'static str, wanted: Format, given: Format },
    #[error("{what} is {size}, past the limit of {limit}")]
    PastLimit { what: &'static str, size: u64, limit: u64 },
    #[error("{0}")]
    Invalid(&'static str),
    #[error("material shader {name}: {cause}")]
    MaterialShader { name: String, cause: String },
}

/// Unwraps what a layer only passes on, so that each cause has one pattern to match.
macro_rules! from_layers {
    ($($variant:ident: $layer:ty, passing [$($passed:ident),*];)*) => {$(
        impl From<$layer> for Error {
            fn from(error: $layer) -> Self {
                type Layer = $layer;
                match error {
                    $(Layer::$passed(cause) => cause.into(),)*
                    own => Self::$variant(own),
                }
            }
        }
    )*};
}

from_layers! {
    Memory: massdraw_memory::Error, passing [Device];
    Shader: massdraw_shader::Error, passing [Device, Memory];
    Draw: massdraw_draw::Error, passing [Device, Memory, Shader];
    Kernel: gpgpu::Error, passing [Device, Memory, Shader, Primitive];
    Primitive: gpgpu::primitives::Error, passing [Device, Memory, Shader];
}

/// Fails with [`Error::PastLimit`] if `size` is past `limit`.
pub(crate) fn within_limit(what: &'static str, size: u64, limit: u64) -> Result<()> {
    if size <= limit { Ok(()) } else { Err(Error::PastLimit { what, size, limit }) }
}

/// Fails with [`Error::Invalid`] unless `holds`.
pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(otherwise)) }
}
