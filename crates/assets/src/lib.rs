//! Model, image and sprite sheet files read into plain data, on the CPU only.
//!
//! Whatever the file's own conventions, the data is right-handed with y up, fronts are
//! counter-clockwise, the UV origin is top left, colours are linear and colour texels are sRGB.
//!
//! ```no_run
//! let model = massdraw_assets::Model::load("tree.glb")?;
//! for part in &model.parts {
//!     let material = &model.materials[part.material];
//!     println!("{}: {} triangles", material.name, part.mesh.indices.len() / 3);
//! }
//! # Ok::<(), massdraw_assets::Error>(())
//! ```

mod animation;
mod error;
mod file;
mod image;
pub mod limits;
mod lod;
mod material;
mod mesh;
mod model;
mod sheet;
mod srgb;

pub use crate::animation::{Animation, Clip};
pub use crate::error::Error;
pub use crate::image::{Image, ImageFormat, coverage_scales};
pub use crate::lod::Lod;
pub use crate::material::{AlphaMode, MaterialData, TextureRef, Wrap};
pub use crate::mesh::{Mesh, MeshReport, Meshlet, bounds};
pub use crate::model::{Model, Part};
pub use crate::sheet::{Cell, Sheet};
pub use crate::srgb::to_byte as srgb_byte;
