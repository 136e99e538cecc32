use std::path::PathBuf;

/// The result of a `gpgpu` call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a kernel could not be loaded, set up or run.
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
    Primitive(#[from] crate::primitives::Error),
    #[cfg(feature = "compile")]
    #[error(transparent)]
    Compile(#[from] crate::CompileError),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("{} is not a .spv file; loading source needs the feature `compile` of gpgpu", .0.display())]
    NeedsCompiler(PathBuf),
    #[error("the kernel appends to, consumes from or counts in `{0}`; give it a `CounterBuffer`")]
    NeedsCounter(String),
    #[error("a dispatch of {0} is out of range; thread ids go from 0 to 2^32 - 1 along each axis")]
    BadExtent(String),
}
