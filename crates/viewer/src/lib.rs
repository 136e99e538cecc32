//! What massdraw's examples share: flags, a window or a headless loop, a camera, and measurements.
//!
//! ```no_run
//! use clap::Parser;
//! use massdraw::{Mesh, Scene, glam::Vec3};
//! use massdraw_viewer::{Flags, Orbit, Viewer};
//!
//! #[derive(Parser)]
//! struct Args {
//!     #[command(flatten)]
//!     flags: Flags,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Viewer::main("cube", &Args::parse().flags, |viewer| {
//!         let mut scene = Scene::new(&viewer.gpu)?;
//!         let cube = scene.add_mesh(&Mesh::cube())?;
//!         scene.add_batch(cube, &[Vec3::ZERO])?;
//!         viewer.orbit = Orbit::new(Vec3::new(1.0, 1.0, 2.0), Vec3::ZERO);
//!         viewer.run(|frame| frame.draw(&scene))
//!     })
//! }
//! ```

mod flags;
mod frame;
mod glsl;
mod meter;
mod orbit;
mod overlay;
mod report;
mod run;
mod viewer;
mod window;

pub use flags::Flags;
pub use frame::Frame;
pub use glsl::pipeline;
pub use meter::Timings;
pub use orbit::Orbit;
pub use report::Report;
pub use viewer::Viewer;

/// What an example returns. [`Viewer::main`] prints the error's message.
pub type Result<T = (), E = Box<dyn std::error::Error>> = std::result::Result<T, E>;
