//! Pictures against oracles: values worked out from geometry, CPU twins, and the other path.

#[path = "../common/child.rs"]
mod child;
#[path = "../common/mod.rs"]
mod common;
#[path = "../../crates/assets/tests/files/ktx_file.rs"]
mod ktx_file;
mod picture;
mod studio;

mod backdrop;
mod baking;
mod blocks;
mod cameras;
mod capacity;
mod changes;
mod crowds;
mod culling;
mod custom;
mod detail;
mod editing;
mod embedding;
mod faults;
mod features;
mod kernels;
mod lighting;
mod materials;
mod models;
mod queries;
mod rasterisers;
mod removal;
mod sequences;
mod shadows;
mod soak;
mod sprites;
mod textures;
mod tiles;
mod transforms;
mod transparency;
