//! Typed GPU buffers, textures and samplers, with upload and readback.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use massdraw_memory::{Buffer, Gpu};
//!
//! let gpu = Gpu::new()?;
//! let numbers = Buffer::from_slice(&gpu, &[1u32, 2, 3])?;
//! numbers.write(1, &[20])?;
//! assert_eq!(numbers.read()?, [1, 20, 3]);
//! # Ok(()) }
//! ```
//!
//! New memory is zeroed. A write needs no [`Commands`]: it runs with the next submit, in the order
//! of the calls. Anything may be dropped at any time, and is freed when the GPU is done with it.
#![allow(unsafe_code)]

mod allocator;
mod buffer;
mod copy;
mod error;
mod format;
mod image;
mod raw_buffer;
mod readback;
mod sampler;
mod staging;
mod texture;
mod texture_desc;
mod transfer;

pub use allocator::bytes_in_use;
pub use buffer::Buffer;
pub use error::{Error, Result};
pub use format::{Format, Numeric};
pub use massdraw_device::{Commands, Gpu};
pub use raw_buffer::BufferRange;
pub use readback::Readback;
pub use sampler::{Filter, Sampler, SamplerDesc, Wrap};
pub use staging::stage;
pub use texture::Texture;
pub use texture_desc::{Shape, TextureDesc, TextureUse};
pub use transfer::Region;
