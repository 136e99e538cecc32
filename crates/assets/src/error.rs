//! The crate's one error type.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Why data was refused. It prints as `tree.gltf: tree.bin: No such file or directory`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The fault lies in a file, or in one that it refers to.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// The operating system could not read or write.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The data is truncated, malformed or inconsistent.
    #[error("{0}")]
    Invalid(String),
    /// The data needs a feature that this crate lacks.
    #[error("not supported: {0}")]
    Unsupported(String),
    /// The data is past one of the [`limits`](crate::limits).
    #[error("{size} {unit}, where the limit is {limit}")]
    TooLarge {
        /// How many there are, at least.
        size: usize,
        /// What was counted.
        unit: &'static str,
        /// How many there may be.
        limit: usize,
    },
}

impl Error {
    /// The fault itself, without the files that lead to it.
    pub fn root_cause(&self) -> &Error {
        match self {
            Self::File { cause, .. } => cause.root_cause(),
            _ => self,
        }
    }

    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::Invalid(cause.to_string())
    }

    /// Says where in its file invalid data lies.
    pub(crate) fn at(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            other => other,
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Runs `work`, and names `path` in its error.
pub(crate) fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|cause| Error::File { path: path.to_owned(), cause: Box::new(cause) })
}

/// Returns [`Error::Invalid`] with the formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
