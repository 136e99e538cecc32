use std::fmt;
use std::path::PathBuf;

/// Why source text did not become SPIR-V.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// A file could not be read, or is not shader text.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: std::io::Error,
    },
    /// The name's extension stands for no language.
    #[error(
        "cannot tell the language of {0:?}: name Unity HLSL .compute or .hlsl, \
         and GLSL .comp, .vert, .frag or .glsl"
    )]
    UnknownLanguage(String),
    /// A define is not one name with a value on one line.
    #[error("cannot define {name:?}: {reason}")]
    BadDefine {
        /// The define's name.
        name: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The text has errors.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
    Invalid(Vec<Diagnostic>),
    /// The file has no kernel of this name.
    #[error("{file} has no kernel {wanted:?}; {}", listed("kernels", known))]
    UnknownKernel {
        /// The file.
        file: String,
        /// The name that was asked for.
        wanted: String,
        /// The file's kernels.
        known: Vec<String>,
    },
    /// No `#pragma multi_compile` of the file lists this keyword.
    #[error("{file} has no keyword {wanted:?}; {}", listed("keywords", known))]
    UnknownKeyword {
        /// The file.
        file: String,
        /// The keyword that was asked for.
        wanted: String,
        /// The file's keywords.
        known: Vec<String>,
    },
    /// HLSL was given for a vertex or fragment shader.
    #[error("{0} is HLSL, which is for compute kernels only; write other stages in GLSL")]
    HlslStage(String),
    /// The installed libshaderc cannot compile HLSL.
    #[error(
        "this libshaderc was built without HLSL; install one that has it (`libshaderc-dev` on \
         Debian 12), or load GLSL or precompiled SPIR-V"
    )]
    NoHlsl,
    /// The compiler itself failed.
    #[error("the shader compiler failed: {0}")]
    Compiler(String),
}

fn listed(what: &str, names: &[String]) -> String {
    match names {
        [] => format!("it declares no {what}"),
        _ => format!("its {what} are: {}", names.join(", ")),
    }
}

/// One error in a shader's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagnostic {
    /// The file that holds it, which may be an include.
    pub file: String,
    /// Its line, counted from 1, if it belongs to one.
    pub line: Option<u32>,
    /// What is wrong, and what to change where that is known.
    pub message: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

impl From<Diagnostic> for CompileError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(vec![diagnostic])
    }
}
