//! The device, memory and draw layers, each used without those above it.

#[path = "../common/child.rs"]
mod child;
mod common;

mod buffers;
mod canvas;
mod device;
mod dispatches;
mod draws;
mod embedding;
mod faults;
mod features;
mod hazard;
mod host;
mod lifetimes;
mod passes;
mod textures;
