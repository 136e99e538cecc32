//! Pictures against oracles: values worked out from geometry, CPU twins, and the other path.

#[path = "../common/mod.rs"]
mod common;
mod picture;
mod studio;

mod rasterisers;
