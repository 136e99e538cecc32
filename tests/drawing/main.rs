//! Pictures against oracles: values worked out from geometry, CPU twins, and the other path.

#[path = "../common/mod.rs"]
mod common;
mod picture;
mod studio;

mod cameras;
mod culling;
mod custom;
mod detail;
mod editing;
mod kernels;
mod materials;
mod models;
mod queries;
mod rasterisers;
mod sprites;
mod textures;
mod transforms;
mod transparency;
