//! Graphics pipelines, passes, direct and indirect draws, and the swapchain.
//!
//! Clip space has y up and depth in 0..1, and fronts are counter-clockwise. There are no vertex
//! buffers: a vertex shader reads a storage buffer at `gl_VertexIndex`.
//!
//! ```no_run
//! # use massdraw_shader::Shader;
//! # fn run(vertex: &Shader, fragment: &Shader) -> Result<(), Box<dyn std::error::Error>> {
//! use massdraw_draw::{GraphicsDesc, GraphicsPipeline, Pass, Target};
//! use massdraw_memory::{Format, Gpu, Texture, TextureDesc};
//!
//! let gpu = Gpu::new()?;
//! let picture = Texture::new(&gpu, TextureDesc::flat(Format::Rgba8Srgb, [640, 480]))?;
//! let desc = GraphicsDesc { color: Some(picture.format()), ..GraphicsDesc::default() };
//! let pipeline = GraphicsPipeline::new(&gpu, vertex, fragment, &desc)?;
//!
//! let mut commands = gpu.commands()?;
//! Pass::record(&mut commands, Some(Target::clear(&picture, [0.0; 4])), None, |pass| {
//!     pass.bind(&pipeline, &pipeline.bindings())?;
//!     pass.draw(0..3, 0..1)
//! })?;
//! commands.submit()?;
//! # Ok(()) }
//! ```
#![allow(unsafe_code)]

mod error;
mod pass;
mod pipeline;
mod surface;
mod swapchain;
mod target;

pub use error::{Error, Result};
pub use pass::{Cull, DrawIndexed, Pass, PassCounts};
pub use pipeline::{Blend, BlendFactor, Compare, Depth, GraphicsDesc, GraphicsPipeline};
pub use raw_window_handle;
pub use swapchain::{OutOfDate, Swapchain, Vsync};
pub use target::{Condition, Target};
