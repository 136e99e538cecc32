use crate::{Field, Format};

/// The result of a `massdraw` call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a scene could not be changed or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Device(#[from] massdraw_device::Error),
    #[error(transparent)]
    Memory(#[from] massdraw_memory::Error),
    #[error(transparent)]
    Shader(#[from] massdraw_shader::Error),
    #[error(transparent)]
    Draw(#[from] massdraw_draw::Error),
    #[error(transparent)]
    Kernel(#[from] gpgpu::Error),
    #[error(transparent)]
    Primitive(#[from] gpgpu::primitives::Error),
    #[error(transparent)]
    Asset(#[from] massdraw_assets::Error),
    #[error("this scene has no {what} number {number}")]
    UnknownId { what: &'static str, number: u32 },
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

/// Fails with [`Error::PastLimit`] if `size` is past `limit`.
pub(crate) fn within_limit(what: &'static str, size: u64, limit: u64) -> Result<()> {
    if size <= limit { Ok(()) } else { Err(Error::PastLimit { what, size, limit }) }
}

/// Fails with [`Error::Invalid`] unless `holds`.
pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Invalid(otherwise)) }
}
