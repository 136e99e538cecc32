//! Shaders that a build script compiles, so that its program needs no compiler.
//!
//! Their bytes are build output, not a format to keep: only the version that wrote them reads them.

mod kernels;
#[cfg(feature = "compile")]
mod script;
#[cfg(feature = "compile")]
mod variants;

use borsh::{BorshDeserialize, BorshSerialize};

pub use self::kernels::BuiltKernels;
#[cfg(feature = "compile")]
pub use self::script::write_for_cargo;
use crate::{Error, Result};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The bytes that this package's build script compiled under `name`.
#[macro_export]
macro_rules! include_built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/massdraw/", $name, ".built"))
    };
}

/// `stamp` says what kind of content it is, and all that this must agree with besides the version.
pub fn encode(stamp: &str, content: impl BorshSerialize) -> Vec<u8> {
    borsh::to_vec(&(VERSION, stamp, content)).expect("a vector takes any write")
}

/// Reads what [`encode`] wrote with the same `stamp`.
pub fn decode<T: BorshDeserialize>(stamp: &str, bytes: &[u8]) -> Result<T> {
    let content = bytes.strip_prefix(&encode(stamp, ())[..]);
    content.and_then(|content| borsh::from_slice(content).ok()).ok_or(Error::StaleBuild)
}
