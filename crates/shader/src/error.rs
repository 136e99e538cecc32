use crate::UniformShape;

/// The result of a shader call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a shader could not be read or bound.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error(transparent)]
    Device(#[from] massdraw_device::Error),
    #[error(transparent)]
    Memory(#[from] massdraw_memory::Error),
    #[error("not usable SPIR-V: {0}")]
    BadSpirv(String),
    #[error("the shader has no {what} named `{name}`; it has: {}", list(known))]
    UnknownName { what: &'static str, name: String, known: Vec<String> },
    #[error("these bytes are not such a shader, as this version builds it; compile it again")]
    StaleBuild,
    #[error("`{kernel}` was not built with {chosen:?}, since the build script fixed {fixed:?}")]
    NotBuilt { kernel: String, chosen: Vec<String>, fixed: Vec<String> },
    #[error("the shader uses `{0}`, which has not been set")]
    Unset(String),
    #[error("`{name}` is {wanted} in the shader, but was given {given}")]
    WrongResource { name: String, wanted: String, given: String },
    #[error("`{name}` has elements of {shader} bytes in the shader, but of {rust} bytes in Rust")]
    WrongStride { name: String, shader: u32, rust: u32 },
    #[error("`{name}` is {wanted} in the shader, but was given {given}")]
    WrongUniform { name: String, wanted: UniformShape, given: UniformShape },
    #[error("{what} is {size}, past this device's limit of {limit}")]
    PastLimit { what: String, size: u64, limit: u64 },
    #[error(
        "the slice for `{name}` starts at byte {offset}; this device needs a multiple of {multiple}"
    )]
    Misaligned { name: String, offset: u64, multiple: u64 },
    #[error("`{name}` cannot be a {format:?} texture: {why}")]
    WrongFormat { name: String, format: massdraw_memory::Format, why: &'static str },
    #[error("these bindings were made for another pipeline")]
    WrongInterface,
    #[error("a {wanted:?} shader is needed, not a {given:?} one")]
    WrongStage { wanted: crate::Stage, given: crate::Stage },
}

fn list(names: &[String]) -> String {
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

impl Error {
    /// An [`Error::UnknownName`] that lists `known` in order.
    pub fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut known: Vec<_> = known.into_iter().map(str::to_owned).collect();
        known.sort();
        known.dedup();
        Self::UnknownName { what, name: name.to_owned(), known }
    }

    /// Fails with [`Error::PastLimit`] if `size` is past `limit`.
    pub fn check_limit(what: impl FnOnce() -> String, size: u64, limit: u32) -> Result<()> {
        let limit = limit.into();
        if size <= limit { Ok(()) } else { Err(Self::PastLimit { what: what(), size, limit }) }
    }
}
