//! Wavefront OBJ, with its MTL libraries.

mod geometry;
mod mtl;
mod polygon;
mod statements;
mod texture_map;
mod tidied;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Mat4;

use self::statements::Piece;
use super::Model;
use crate::error::Result;
use crate::{MaterialData, file};

/// The name that `usemtl` gave, if any.
type Material = Option<Arc<str>>;
/// Materials are known by name, and images by path.
type Builder = super::builder::Builder<Material, PathBuf>;

pub(super) fn load(path: &Path) -> Result<Model> {
    let mut builder = Builder::new();
    let pieces = Piece::all_of(&file::text(&file::read(path)?));
    let libraries = mtl::Libraries::read(path, &pieces, &mut builder)?;

    for (name, mesh) in geometry::read(&pieces, &mut builder)? {
        let material = builder.material(name.clone(), |builder| match &name {
            Some(name) => libraries.material(name, builder),
            None => Ok(MaterialData::default()),
        })?;
        builder.add_mesh(&mesh, material, &[Mat4::IDENTITY])?;
    }
    builder.finish()
}
