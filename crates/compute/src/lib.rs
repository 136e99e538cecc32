//! Compute pipelines, with direct and indirect dispatch.
//!
//! ```no_run
//! # fn run(spirv: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
//! use massdraw_compute::ComputePipeline;
//! use massdraw_memory::{Buffer, Gpu};
//! use massdraw_shader::Shader;
//!
//! let gpu = Gpu::new()?;
//! let pipeline = ComputePipeline::new(&gpu, &Shader::from_spirv(spirv)?)?;
//! let numbers = Buffer::<f32>::zeroed(&gpu, 256)?;
//! let mut bindings = pipeline.bindings();
//! bindings.bind("Numbers", &numbers)?.set("scale", 2.0f32)?;
//!
//! let mut commands = gpu.commands()?;
//! pipeline.dispatch(&mut commands, &bindings, [4, 1, 1])?;
//! commands.submit()?;
//! # Ok(()) }
//! ```
#![allow(unsafe_code)]

mod dispatches;
mod pipeline;

pub use massdraw_shader::{Error, Result};
pub use pipeline::ComputePipeline;
