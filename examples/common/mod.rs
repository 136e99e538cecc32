//! What several examples share. Each includes it with `#[path = "../common/mod.rs"] mod common;`.
#![allow(dead_code, reason = "no one example uses all of it")]

pub mod in_place;
pub mod models;
pub mod scatter;
pub mod shapes;
pub mod terrain;
pub mod tinted;
pub mod weather;

use massdraw::Gpu;
use massdraw::gpgpu::{CompileOptions, ComputeShader};
use massdraw_viewer::Result;

/// Embedded, like the examples' own shaders, so that a binary runs anywhere.
const HEADERS: &[(&str, &str)] = &[("common/noise.hlsl", include_str!("noise.hlsl"))];

/// Compiles a `.compute` file that may include the headers in this folder.
pub fn compute_shader(
    gpu: &Gpu,
    name: &str,
    text: &str,
    options: CompileOptions,
) -> Result<ComputeShader> {
    Ok(ComputeShader::from_source_with(gpu, name, text, &options.headers(HEADERS))?)
}
