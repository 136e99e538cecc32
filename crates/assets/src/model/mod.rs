//! Models: meshes with their materials and images.

mod builder;
mod gltf;
mod obj;

use std::path::Path;

use glam::Vec3;

use crate::error::{Error, Result, in_file};
use crate::{Image, MaterialData, Mesh, file};

/// A file's scene, flattened into one space.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// A loaded model has one for each material.
    pub parts: Vec<Part>,
    /// The materials that parts use.
    pub materials: Vec<MaterialData>,
    /// The images that materials use.
    pub images: Vec<Image>,
    /// What the file holds and the model lacks, such as lines or normal maps, each named once.
    pub ignored: Vec<String>,
}

/// The triangles of a model that share a material.
#[derive(Clone, Debug)]
pub struct Part {
    /// In model space.
    pub mesh: Mesh,
    /// An index into [`Model::materials`].
    pub material: usize,
}

impl Model {
    /// Reads a `.gltf`, `.glb` or `.obj` file, and the files that it refers to.
    ///
    /// A feature that this crate lacks is an error where the file cannot be shown without it, and
    /// otherwise an entry in [`Self::ignored`]. A file with no triangles is an error.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        in_file(path, || match file::extension(path).as_str() {
            "gltf" | "glb" => gltf::load(path),
            "obj" => obj::load(path),
            other => {
                Err(Error::Unsupported(format!("the extension `{other}`; use gltf, glb or obj")))
            }
        })
    }

    /// The least and the greatest corner of the box around all positions, if there are any.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let positions = self.parts.iter().flat_map(|part| &part.mesh.positions);
        positions.map(|&position| (position, position)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}
