/// The result of a primitive.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a primitive could not be recorded. Buffers are named as in the call's signature.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Device(#[from] massdraw_device::Error),
    #[error(transparent)]
    Memory(#[from] massdraw_memory::Error),
    #[error(transparent)]
    Shader(#[from] massdraw_shader::Error),
    #[error("`{name}` has {len} elements, but needs {wanted}")]
    WrongLength { name: &'static str, len: usize, wanted: usize },
    #[error("`{written}` is written, so it must not overlap `{other}`")]
    Overlap { written: &'static str, other: &'static str },
    #[error("`{name}` belongs to another device")]
    WrongDevice { name: &'static str },
    #[error("`{name}` starts at byte {offset}, which is not a multiple of 4")]
    Misaligned { name: &'static str, offset: u64 },
    #[error("`{name}` has elements of {size} bytes, but needs {wanted}")]
    WrongElement { name: &'static str, size: usize, wanted: &'static str },
    #[error("`{name}` holds {bytes} bytes, but primitives take less than 4 GiB")]
    TooLarge { name: &'static str, bytes: u64 },
    #[error("a key has 32 bits, so it cannot be sorted by {0}")]
    TooManyBits(u32),
    #[error("bins need a finite start and a positive, finite width")]
    BadBins,
    #[error(
        "a position at {position:?} is not whole, aligned floats within an element of {size} bytes"
    )]
    BadPosition { position: super::PositionAt, size: usize },
    #[error("a grid's radius must be positive, with a square that `f32` can hold; it is {0}")]
    BadRadius(f32),
}
