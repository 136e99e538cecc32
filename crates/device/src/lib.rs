//! The bottom layer of massdraw: one Vulkan device, one queue, and the commands recorded for it.
//!
//! ```no_run
//! # fn main() -> massdraw_device::Result<()> {
//! let gpu = massdraw_device::Gpu::new()?;
//! let commands = gpu.commands()?;
//! commands.submit()?.wait()?;
//! # Ok(()) }
//! ```
//!
//! Two rules make the layers above safe. Every recorded step starts with a global memory barrier,
//! so it sees all earlier work. And a recording holds on to what it uses until the GPU is done, so
//! anything may be dropped at any time.
#![allow(unsafe_code)]

mod adapter;
mod adopt;
mod commands;
mod deferred;
mod device;
mod error;
mod features;
mod frames;
mod gpu;
mod handover;
mod instance;
mod moves;
mod names;
mod queue;
mod recording;
mod setup;
mod ticket;
mod timer;
mod validation;

pub use adapter::{Adapter, AdapterKind, Limits};
pub use adopt::ForeignDevice;
pub use ash::{self, vk};
pub use commands::Commands;
pub use deferred::Deferred;
pub use device::{Device, Fault};
pub use error::{Error, Result};
pub use features::Features;
pub use frames::FramesInFlight;
pub use gpu::{Gpu, GpuOptions};
pub use handover::Handover;
pub use moves::{Transfer, Way};
pub use recording::{Recording, Scratch};
pub use setup::DeviceSetup;
pub use ticket::Ticket;
pub use timer::{Lap, Timer};
pub use validation::ValidationLog;
