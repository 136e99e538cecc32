//! The examples as a user runs them, and real windows under Xvfb.
//!
//! An example joins the checks that all must pass with one line in `headless.rs`.

#[path = "../common/child.rs"]
mod child;
#[path = "../common/mod.rs"]
mod common;
#[path = "../drawing/picture.rs"]
#[allow(dead_code, reason = "shared with the drawing tests")]
mod picture;
mod program;

mod flags;
mod headless;
mod ladder;
mod lit;
mod scenes;
mod standalone;
mod swarm;
mod viewer;

#[cfg(target_os = "linux")]
mod swapchain;
#[cfg(target_os = "linux")]
mod windowed;
#[cfg(target_os = "linux")]
mod xvfb;
