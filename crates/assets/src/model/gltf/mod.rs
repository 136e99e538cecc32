//! glTF 2.0, as JSON or GLB.

mod accessors;
mod document;
mod material;
mod primitive;
mod scene;
mod uri;

use std::path::Path;

use self::accessors::Accessors;
use self::material::Sources;
use self::scene::Scene;
use super::Model;
use crate::error::{Error, Result};
use crate::file;

/// Materials and images are known by their index in the file; the default material has none.
type Builder = super::builder::Builder<Option<usize>, usize>;

pub(super) fn load(path: &Path) -> Result<Model> {
    let mut builder = Builder::new();
    let gltf::Gltf { document, blob } = document::parse(&file::read(path)?, &mut builder)?;
    let mut accessors = Accessors::new(&document, blob, path)?;

    let mut scene = Scene::new(&document, &mut builder)?;
    for level in 0..scene.levels() {
        if level > 0 {
            builder.next_level();
        }
        for (mesh, transforms) in scene.placements(level, &mut accessors, &mut builder)? {
            for primitive in mesh.primitives() {
                let locate = |error: Error| {
                    error.at(format_args!("mesh {}, primitive {}", mesh.index(), primitive.index()))
                };
                let triangles =
                    primitive::read(&primitive, &mut accessors, &mut builder).map_err(locate)?;
                if triangles.indices.is_empty() {
                    continue;
                }
                let source = primitive.material();
                let material = builder.material(source.index(), |builder| {
                    let sources = Sources { document: &document, accessors: &accessors, path };
                    material::read(&source, &sources, builder)
                })?;
                builder.add_mesh(&triangles, material, &transforms).map_err(locate)?;
            }
        }
    }
    builder.finish()
}
