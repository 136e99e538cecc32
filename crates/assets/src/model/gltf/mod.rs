//! glTF 2.0, as JSON or GLB.

mod accessors;
mod channel;
mod clips;
mod document;
mod material;
mod primitive;
mod rig;
mod scene;
mod skeleton;
mod uri;

use std::path::Path;

use self::accessors::Accessors;
use self::material::Sources;
use self::rig::{Binding, Motion};
use self::scene::{Placement, Scene};
use super::Model;
use crate::error::{Error, Result};
use crate::file;
use crate::limits::{self, Budget};

/// Materials and images are known by their index in the file; the default material has none.
type Builder = super::builder::Builder<Option<usize>, usize>;

pub(super) fn load(path: &Path) -> Result<Model> {
    let mut builder = Builder::new();
    let gltf::Gltf { document, blob } = document::parse(&file::read(path)?, &mut builder)?;
    let mut accessors = Accessors::new(&document, blob, path)?;

    let mut scene = Scene::new(&document, &mut builder)?;
    let mut primitives = Budget::new(limits::PLACEMENTS, "placed primitives");
    for level in 0..scene.levels() {
        if level > 0 {
            builder.next_level();
        }
        for Placement { mesh, binding, transforms } in
            scene.placements(level, &mut accessors, &mut builder)?
        {
            primitives.spend(mesh.primitives().len())?;
            for primitive in mesh.primitives() {
                let locate = |error: Error| {
                    error.at(format_args!("mesh {}, primitive {}", mesh.index(), primitive.index()))
                };
                let has_skin = matches!(binding, Binding::Skin(_));
                let mut triangles =
                    primitive::read(&primitive, has_skin, &mut accessors, &mut builder)
                        .map_err(locate)?;
                if triangles.indices.is_empty() {
                    continue;
                }
                scene.rig.bind(&mut triangles, binding).map_err(locate)?;
                let source = primitive.material();
                let material = builder.material(source.index(), |builder| {
                    let sources = Sources { document: &document, accessors: &accessors, path };
                    material::read(&source, &sources, builder)
                })?;
                builder.add_mesh(&triangles, material, &transforms).map_err(locate)?;
            }
        }
    }
    let motion = scene.rig.finish(&document, &mut accessors)?;
    let clips =
        if let Some(Motion::Clips(animation)) = &motion { animation.clips.len() } else { 0 };
    if clips < document.animations().len() {
        builder.ignore("animations that move no mesh");
    }
    match motion {
        Some(Motion::Clips(animation)) => builder.animate(animation)?,
        Some(Motion::Pose(pose)) => builder.freeze(&pose)?,
        None => {}
    }
    builder.finish()
}
