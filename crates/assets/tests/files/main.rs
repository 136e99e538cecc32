//! One binary, so that the tests link once. Expected values come from geometry or from the formats'
//! specifications, never from the loaders' own output.

mod animation;
mod fuzz;
mod gltf;
mod gltf_faults;
mod gltf_file;
mod images;
mod ktx_file;
mod lightmaps;
mod lods;
mod materials;
mod meshes;
mod meshlets;
mod mips;
mod mutation;
mod obj;
mod optimise;
mod real_models;
mod sheets;
mod support;
mod validate;
