//! The largest inputs that are read. A size that a file declares is checked against these before
//! memory is taken for it.

use crate::error::{Error, Result};

/// Bytes in one file.
pub const FILE_BYTES: usize = 1 << 30;
/// Texels along either edge of an image.
pub const IMAGE_EDGE: usize = 1 << 14;

pub(crate) fn check(size: usize, limit: usize, unit: &'static str) -> Result<()> {
    if size > limit {
        return Err(Error::TooLarge { size, unit, limit });
    }
    Ok(())
}
