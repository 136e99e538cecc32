//! SPIR-V shaders, what they declare, and binding by name.
//!
//! A [`Shader`] is plain data. An [`Interface`] joins the stages of one pipeline on a device and
//! numbers their resources, so sets and bindings in the source do not matter. [`Bindings`] holds
//! the buffers, textures and uniforms for an interface, each checked against the shader's type.
#![allow(unsafe_code)]

mod bindings;
mod descriptors;
mod error;
mod interface;
mod reflect;
mod resource;
mod shader;
mod stage;
mod types;
mod uniform;

pub use bindings::Bindings;
pub use error::{Error, Result};
pub use interface::Interface;
pub use resource::{Bind, Bound, Resource, Slot};
pub use shader::{Declaration, DeclarationKind, Shader, Stage};
pub use stage::{Pipeline, StageModule};
pub use types::{Member, Scalar, Type};
pub use uniform::{Uniform, UniformShape};
