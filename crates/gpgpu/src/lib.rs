//! Compute kernels with Unity's ease, Unity's own `.compute` files included.
//!
//! ```no_run
//! # fn main() -> gpgpu::Result<()> {
//! use gpgpu::{Buffer, ComputeShader, Gpu};
//!
//! let gpu = Gpu::new()?;
//! let numbers = Buffer::from_slice(&gpu, &[1.0f32, 2.0, 3.0])?;
//! let mut scale = ComputeShader::load(&gpu, "scale.compute")?.kernel("CSMain")?;
//! scale.set_buffer("Numbers", &numbers)?.set("Factor", 10.0)?;
//! let mut commands = gpu.commands()?;
//! scale.dispatch_threads(&mut commands, numbers.len())?;
//! commands.submit()?;
//! assert_eq!(numbers.read()?, [10.0, 20.0, 30.0]);
//! # Ok(()) }
//! ```
//!
//! The same calls take GLSL and SPIR-V. Without the default feature `compile` there is no need
//! for libshaderc, and kernels come as SPIR-V or from a build script.

#[cfg(feature = "compile")]
pub mod build;
mod compute_shader;
mod counter_buffer;
mod error;
pub mod groups;
mod kernel;
pub mod primitives;
mod program;
mod setting;

pub use bytemuck;
pub use compute_shader::ComputeShader;
pub use counter_buffer::CounterBuffer;
pub use error::{Error, Result};
pub use glam;
pub use kernel::Kernel;
pub use massdraw_device::{
    Commands, DeviceSetup, Features, ForeignDevice, Gpu, GpuOptions, Handover, Ticket, Timer,
};
pub use massdraw_memory::{
    Buffer, Filter, Format, Numeric, Readback, Region, Sampler, SamplerDesc, Shape, Texture,
    TextureDesc, Wrap,
};
#[cfg(feature = "compile")]
pub use massdraw_shader::compile::{CompileError, CompileOptions, Diagnostic};
pub use massdraw_shader::{
    Bind, Declaration, DeclarationKind, DiskCache, Scalar, Uniform, UniformShape, include_built,
};
