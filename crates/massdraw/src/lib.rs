//! Draws millions of instances that stay on the GPU.
//!
//! ```no_run
//! use massdraw::glam::vec3;
//! use massdraw::{Camera, Gpu, Mesh, Scene, View};
//!
//! # fn main() -> massdraw::Result<()> {
//! let gpu = Gpu::new()?;
//! let mut scene = Scene::new(&gpu)?;
//! let cube = scene.add_mesh(&Mesh::cube())?;
//! scene.add_batch(cube, &[vec3(-1.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0)])?;
//!
//! let mut view = View::new(&gpu, [1280, 720])?;
//! let mut commands = gpu.commands()?;
//! view.render(&mut commands, &scene, &Camera::perspective(vec3(2.0, 2.0, 5.0), vec3(0.0, 0.0, 0.0)))?;
//! commands.submit()?;
//! view.read()?.save_png("cubes.png")?;
//! # Ok(()) }
//! ```
//!
//! A [`Scene`] holds models, materials and batches of instances. A [`View`] culls them on the GPU
//! and draws them: large ones through indirect draws, small ones through a compute rasteriser.
//! The world is right-handed with y up, and fronts are counter-clockwise, as in glTF.

mod camera;
mod custom;
mod error;
mod ids;
mod instances;
mod kernels;
mod layout;
mod light;
mod lightmap;
mod material;
mod programs;
mod ranges;
mod roster;
mod scene;
mod source;
mod table;
mod tables;
pub mod unity;
mod view;

pub use camera::{Camera, DepthRange, Projection};
pub use custom::MaterialShader;
#[cfg(feature = "compile")]
pub use custom::build;
pub use error::{Error, Result};
pub use ids::{Batch, BatchId, Handle, MaterialId, ModelId, ShaderId, TextureId};
pub use instances::{
    Affine, Animated, Billboard, Color, Instance, Playback, Pose, Scaled, Sprite, Transform,
};
pub use kernels::{HEADERS, Instances};
pub use layout::{Field, Layout};
pub use light::{Fog, Light, PointLight, Shadows, Sky};
pub use lightmap::Charts;
pub use material::{Material, Reflectance};
pub use scene::{
    BatchSettings, Facing, LevelOfDetail, Order, Piece, Scene, Storage, TextureOptions,
};
pub use source::Source;
pub use view::{
    Backdrop, DebugView, DepthDirection, Raster, Samples, Statistics, View, ViewSettings,
};
pub use view::{Found, Hit, Pending, Ray, Touching, Volume};

pub use gpgpu::include_built;
pub use gpgpu::{self, Buffer, Commands, Format, Gpu, GpuOptions, Texture, TextureDesc};
pub use massdraw_assets::{self as assets, Image, Mesh, Model, Sheet};
pub use massdraw_device::{DeviceSetup, Error as DeviceError, ForeignDevice, Handover, ash};
pub use massdraw_draw::{self as draw, Blend, BlendFactor, Swapchain, Vsync};
pub use massdraw_memory::bytes_in_use;
pub use {bytemuck, glam};
