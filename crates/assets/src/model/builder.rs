//! Gathers what a loader finds into a [`Model`], within the limits.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use glam::{Affine3A, Mat4};

use super::{Model, Part};
use crate::error::{Error, Result, ensure};
use crate::image::Content;
use crate::limits::{self, Budget};
use crate::{Animation, Image, ImageFormat, MaterialData, Mesh};

/// The keys are how the format tells its materials, and its images, apart.
pub(super) struct Builder<MaterialKey, ImageKey> {
    /// Its parts are those of the level being read, and part `i` has material `i`.
    model: Model,
    /// The finished levels of detail, from the full model down.
    levels: Vec<Vec<Part>>,
    ignored: BTreeSet<String>,
    materials: HashMap<MaterialKey, usize>,
    images: HashMap<(ImageKey, Content), usize>,
    image_bytes: Budget,
    vertices: Budget,
    triangles: Budget,
}

impl<MaterialKey: Eq + Hash, ImageKey: Clone + Eq + Hash> Builder<MaterialKey, ImageKey> {
    pub(super) fn new() -> Self {
        Self {
            model: Model::default(),
            levels: Vec::new(),
            ignored: BTreeSet::new(),
            materials: HashMap::new(),
            images: HashMap::new(),
            image_bytes: Budget::new(limits::MODEL_BYTES, "bytes of images"),
            vertices: Budget::new(limits::VERTICES, "vertices"),
            triangles: Budget::new(limits::TRIANGLES, "triangles"),
        }
    }

    pub(super) fn ignore(&mut self, feature: impl Into<String>) {
        self.ignored.insert(feature.into());
    }

    /// The index of an image, which is loaded on its first use for this content.
    ///
    /// An opaque material shows the colour of transparent texels, which mip chains replace. So it
    /// gets the image without alpha.
    pub(super) fn image(
        &mut self,
        key: ImageKey,
        content: Content,
        load: impl FnOnce() -> Result<Image>,
    ) -> Result<usize> {
        if let Some(&index) = self.images.get(&(key.clone(), content)) {
            return Ok(index);
        }
        let (image, index) = (load()?, self.model.images.len());
        self.image_bytes.spend(image.texels().len())?;
        if content != Content::Data
            && (image.is_opaque_rgba8() || image.format() != ImageFormat::Rgba8)
        {
            let uses = [Content::Color, Content::ColorAndAlpha];
            self.images.extend(uses.map(|content| ((key.clone(), content), index)));
        }
        self.images.insert((key, content), index);
        self.model.images.push(match content {
            Content::Color => image.into_opaque(),
            Content::ColorAndAlpha => image,
            Content::Data => image.into_linear(),
        });
        Ok(index)
    }

    /// The index of a material, which is read on its first use.
    pub(super) fn material(
        &mut self,
        key: MaterialKey,
        read: impl FnOnce(&mut Self) -> Result<MaterialData>,
    ) -> Result<usize> {
        if let Some(&material) = self.materials.get(&key) {
            return Ok(material);
        }
        let (data, material) = (read(self)?, self.model.materials.len());
        self.materials.insert(key, material);
        self.model.materials.push(data);
        self.model.parts.push(Part { mesh: Mesh::default(), material });
        Ok(material)
    }

    /// Adds a copy of `mesh` under each of `transforms`.
    pub(super) fn add_mesh(
        &mut self,
        mesh: &Mesh,
        material: usize,
        transforms: &[Mat4],
    ) -> Result<()> {
        self.vertices.spend(mesh.positions.len().saturating_mul(transforms.len()))?;
        self.triangles.spend((mesh.indices.len() / 3).saturating_mul(transforms.len()))?;
        let data = &self.model.materials[material];
        if data.textures().next().is_some() && mesh.uvs.is_empty() {
            self.ignore(format!("the texture of material `{}`, on a mesh without UVs", data.name));
        }
        for &transform in transforms {
            let mut placed = mesh.transformed(transform);
            placed.validate()?;
            placed.replace_zero_normals();
            self.model.parts[material].mesh.append(placed);
        }
        Ok(())
    }

    /// Meshes that are added from now on belong to the next coarser level of detail.
    pub(super) fn next_level(&mut self) {
        let parts = self.model.parts.iter_mut().filter(|part| !part.mesh.indices.is_empty());
        let take = |part: &mut Part| Part { mesh: std::mem::take(&mut part.mesh), ..*part };
        self.levels.push(parts.map(take).collect());
    }

    /// Call it once all meshes are added. Those without joints get joint 0, which must not move.
    pub(super) fn animate(&mut self, animation: Animation) -> Result<()> {
        animation.validate()?;
        self.model.animation = Some(animation);
        self.meshes().filter(|mesh| mesh.joints.is_empty()).for_each(|mesh| mesh.bind_rigidly(0));
        Ok(())
    }

    /// Fixes the meshes that have been added in this pose.
    pub(super) fn freeze(&mut self, pose: &[Affine3A]) -> Result<()> {
        self.meshes().try_for_each(|mesh| {
            *mesh = mesh.skinned(pose);
            mesh.validate()
        })
    }

    fn meshes(&mut self) -> impl Iterator<Item = &mut Mesh> {
        self.levels.iter_mut().flatten().chain(&mut self.model.parts).map(|part| &mut part.mesh)
    }

    pub(super) fn finish(mut self) -> Result<Model> {
        self.next_level();
        self.model.parts = self.levels.remove(0);
        if self.levels.iter().any(Vec::is_empty) {
            self.ignore("levels of detail without triangles");
        }
        self.model.ignored = self.ignored.into_iter().collect();
        if self.model.parts.is_empty() {
            ensure!(!self.model.ignored.is_empty(), "there are no triangles");
            let content = self.model.ignored.join(", ");
            return Err(Error::Unsupported(format!("a model with no triangles, only {content}")));
        }
        // Flat meshes gain vertices when they are merged with smooth ones.
        let vertices = self.model.parts.iter().map(|part| part.mesh.positions.len()).sum();
        limits::check(vertices, limits::VERTICES, "vertices")?;
        let levels = self.levels.into_iter().filter(|parts| !parts.is_empty());
        self.model.set_measured_lods(levels);
        self.model.validate()?;
        Ok(self.model)
    }
}
