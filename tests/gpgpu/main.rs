//! Kernels: the Unity dialect, binding, dispatch, reload and the caches.

#[path = "../common/child.rs"]
mod child;
#[path = "../common/mod.rs"]
mod common;
#[path = "../../crates/assets/tests/files/mutation.rs"]
mod mutation;
mod support;

mod buffers;
mod built;
mod cache;
mod corpus;
mod dispatch;
mod errors;
mod fuzz;
mod intrinsics;
mod language;
mod limits;
mod reload;
mod sources;
mod textures;
mod uniforms;
