//! Pictures against oracles: values worked out from geometry, CPU twins, and the other path.

#[path = "../common/mod.rs"]
mod common;
mod picture;
mod studio;

mod backdrop;
mod baking;
mod cameras;
mod changes;
mod crowds;
mod culling;
mod custom;
mod detail;
mod editing;
mod embedding;
mod features;
mod kernels;
mod lighting;
mod materials;
mod models;
mod queries;
mod rasterisers;
mod removal;
mod shadows;
mod sprites;
mod textures;
mod tiles;
mod transforms;
mod transparency;
