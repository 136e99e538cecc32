//! Kernels: the Unity dialect, binding, dispatch, reload and the caches.

#[path = "../common/child.rs"]
mod child;
#[path = "../common/mod.rs"]
mod common;
mod support;

mod buffers;
mod built;
mod cache;
mod corpus;
mod dispatch;
mod errors;
mod intrinsics;
mod language;
mod reload;
mod sources;
mod textures;
mod uniforms;
