//! SPIR-V shaders, what they declare, and binding by name.
//!
//! A [`Shader`] is plain data. An [`Interface`] joins the stages of one pipeline on a device and
//! numbers their resources, so sets and bindings in the source do not matter. [`Bindings`] holds
//! the buffers, textures and uniforms for an interface, each checked against the shader's type.
#![allow(unsafe_code)]

mod bindings;
mod binds;
pub mod built;
mod cache;
#[cfg(feature = "compile")]
pub mod compile;
mod descriptors;
mod editor;
mod error;
mod implied_sampler;
mod interface;
mod keywords;
mod load;
mod needs;
mod pipeline;
mod pipeline_cache;
mod reflect;
mod resource;
mod shader;
mod stage;
mod types;
mod uniform;
mod variants;
mod watch;

pub use bindings::Bindings;
pub use binds::{Binds, NotedBind};
pub use cache::DiskCache;
pub use error::{Error, Result};
pub use interface::Interface;
pub use pipeline::Pipeline;
pub use resource::{Bind, Bound, Resource, Slot};
pub use shader::{Declaration, DeclarationKind, Shader, Stage};
pub use stage::StageModule;
pub use types::{Member, Scalar, Type};
pub use uniform::{Uniform, UniformShape};
pub use variants::DispatchPart;
pub use watch::WatchedFiles;
