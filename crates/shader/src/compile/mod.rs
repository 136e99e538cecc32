//! Turns GLSL and Unity's HLSL into SPIR-V.
//!
//! ```
//! use massdraw_shader::compile::{CompileOptions, Source};
//! use massdraw_shader::{Shader, Stage};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let text = "#version 460\nlayout(local_size_x = WIDTH) in; void main() {}";
//! let options = CompileOptions::default().define("WIDTH", 64);
//! let compiled = Source::from_text("empty.comp", text)?.compile(Stage::Compute, &options)?;
//! assert_eq!(Shader::from_spirv(compiled.bytes())?.group_size(), [64, 1, 1]);
//! # Ok(()) }
//! ```

mod error;
mod hlsl;
mod includes;
mod lexer;
mod limits;
mod options;
mod search;
mod shaderc;
mod source;
mod text;

pub use error::{CompileError, Diagnostic};
pub use options::CompileOptions;
pub use source::{Compiled, Source};
pub use text::read_text;

use source::Language;

type Result<T, E = CompileError> = std::result::Result<T, E>;
