use crate::{Format, Region, TextureUse};

/// The result of a memory call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why memory could not be made, written or read.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Device(#[from] massdraw_device::Error),
    #[error("{what} of {size} is past this device's limit of {limit}")]
    TooLarge { what: &'static str, size: u64, limit: u64 },
    #[error("the range {start}..{end} is not within a length of {len}")]
    OutOfRange { start: usize, end: usize, len: usize },
    #[error("{what} is {value} bytes, which is not a multiple of {multiple}")]
    Misaligned { what: &'static str, value: u64, multiple: u64 },
    #[error("{given} bytes were given where {expected} are needed")]
    WrongSize { given: u64, expected: u64 },
    #[error("the source and the destination of a copy overlap")]
    Overlap,
    #[error("a texture of size {size:?} cannot have {levels} mip levels")]
    BadTexture { size: [u32; 3], levels: u32 },
    #[error("{region:?} is not made of whole blocks within a mip level of size {size:?}")]
    BadRegion { region: Region, size: [u32; 3] },
    #[error("this device cannot use this {format:?} texture for {usage:?}")]
    UnsupportedUse { format: Format, usage: TextureUse },
    #[error("this needs an image that was made with the usage {0:?}")]
    MissingUsage(ash::vk::ImageUsageFlags),
    #[error("a {from:?} texture cannot be treated as {to:?}")]
    IncompatibleFormats { from: Format, to: Format },
}

/// Fails with [`Error::TooLarge`] if `size` is past `limit`.
pub(crate) fn within_limit(what: &'static str, size: u64, limit: u64) -> Result<()> {
    if size <= limit { Ok(()) } else { Err(Error::TooLarge { what, size, limit }) }
}

/// Fails with [`Error::Misaligned`] unless `value` is a multiple of `multiple`.
pub(crate) fn aligned(what: &'static str, value: u64, multiple: u64) -> Result<()> {
    if value.is_multiple_of(multiple) {
        Ok(())
    } else {
        Err(Error::Misaligned { what, value, multiple })
    }
}

/// Fails with [`Error::WrongSize`] unless the sizes are equal.
pub(crate) fn same_size(given: u64, expected: u64) -> Result<()> {
    if given == expected { Ok(()) } else { Err(Error::WrongSize { given, expected }) }
}
