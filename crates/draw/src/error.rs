use massdraw_memory::Format;

/// The result of a drawing call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be drawn or presented.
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
    #[error("a pass cannot draw into these targets: {0}")]
    BadTargets(&'static str),
    #[error("the pipeline draws colour and depth as {pipeline:?}, but the pass has {pass:?}")]
    WrongTargets { pipeline: [Option<Format>; 2], pass: [Option<Format>; 2] },
    #[error("a vertex shader cannot have attributes; read a buffer at `gl_VertexIndex`")]
    VertexAttributes,
    #[error("a draw needs a pipeline, bound in the same pass")]
    NoPipeline,
    #[error(
        "the indices of an indirect draw must start where their buffer does; use `first_index`"
    )]
    OffsetIndices,
    #[error("cannot present to this window: {0}")]
    Window(String),
}
