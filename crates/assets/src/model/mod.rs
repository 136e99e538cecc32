//! Models: meshes with their materials and images.

mod builder;
mod gltf;
mod obj;
mod validate;

use std::path::Path;

use glam::Vec3;

use crate::error::{Error, Result, in_file};
use crate::{AlphaMode, Animation, Image, Lod, MaterialData, Mesh, MeshReport, file, mesh};

/// A file's scene, flattened into one space.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// A loaded model has one for each material.
    pub parts: Vec<Part>,
    /// The coarser levels after `parts`, with rising errors: at most [`crate::limits::LODS`].
    pub lods: Vec<Lod>,
    /// The materials that parts use.
    pub materials: Vec<MaterialData>,
    /// The images that materials use.
    pub images: Vec<Image>,
    /// The clips that move the meshes' joints. In a loaded model that has some, all meshes have joints.
    pub animation: Option<Animation>,
    /// What the file holds and the model lacks, such as lines or morph targets, each named once.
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

    /// Applies [`Mesh::optimised`] to all parts and levels, and reports on the full model's parts.
    /// Blended parts keep the order of their triangles, since it shows.
    pub fn optimise(&mut self) -> MeshReport {
        let optimise = |part: &mut Part| {
            let material = self.materials.get(part.material);
            let blends = material.is_some_and(|material| material.alpha == AlphaMode::Blend);
            let (mesh, report) = if blends { part.mesh.welded() } else { part.mesh.optimised() };
            part.mesh = mesh;
            report
        };
        for part in self.lods.iter_mut().flat_map(|lod| &mut lod.parts) {
            optimise(part);
        }
        let mut total = MeshReport::default();
        self.parts.iter_mut().for_each(|part| total += optimise(part));
        total
    }

    /// The least and the greatest corner of the box around all positions, if there are any.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        mesh::bounds(self.parts.iter().flat_map(|part| &part.mesh.positions).copied())
    }

    /// The parts of every level of detail.
    pub(crate) fn all_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().chain(self.lods.iter().flat_map(|lod| &lod.parts))
    }
}
