//! Adding models.

use std::path::Path;

use massdraw_assets::{AlphaMode, MaterialData, MeshReport, Part};

use super::geometry::Clips;
use super::removal::{Asset, User};
use crate::error::require;
use crate::ids::RowId;
use crate::{LevelOfDetail, MaterialId, Mesh, Model, ModelId, Result, Scene};

/// Models.
///
/// Except through [`add_levels`](Self::add_levels), meshes are welded and reordered for speed, and
/// get levels of detail unless they bring their own.
impl Scene {
    /// Reads a glTF, GLB or OBJ file, with its materials and textures.
    ///
    /// To see what was left out, such as an OBJ file's missing texture, read [`Model::ignored`]
    /// between [`Model::load`] and [`add_model`](Self::add_model).
    pub fn load_model(&mut self, path: impl AsRef<Path>) -> Result<ModelId> {
        self.add_model(&Model::load(path)?)
    }

    /// Adds a model, with its materials, textures and clips.
    pub fn add_model(&mut self, model: &Model) -> Result<ModelId> {
        model.validate()?;
        self.importing(|scene, imports| {
            let materials =
                model.materials.iter().map(|data| scene.import_material(model, data, imports));
            let materials: Vec<_> = materials.collect::<Result<_>>()?;
            let shape = Model {
                parts: model.parts.clone(),
                lods: model.lods.clone(),
                animation: model.animation.clone(),
                ..Model::default()
            };
            let id = scene.add_optimised(shape, &materials)?;
            Ok((id, User::Asset(Asset::Model(id.row()))))
        })
    }

    /// Adds a model of one mesh, which is white and lit unless a batch or instance says otherwise.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<ModelId> {
        self.add_parts(&[(mesh, MaterialId::NONE)])
    }

    /// Adds a model of several meshes, each with its material.
    pub fn add_parts(&mut self, parts: &[(&Mesh, MaterialId)]) -> Result<ModelId> {
        self.check_parts(parts)?;
        let materials: Vec<_> = parts.iter().map(|(_, material)| *material).collect();
        let parts = parts
            .iter()
            .enumerate()
            .map(|(material, (mesh, _))| Part { mesh: (*mesh).clone(), material });
        self.add_optimised(Model { parts: parts.collect(), ..Model::default() }, &materials)
    }

    /// Adds a model of one to eight levels of detail, finest first, exactly as they are.
    pub fn add_levels(&mut self, levels: &[LevelOfDetail<'_>]) -> Result<ModelId> {
        self.add_geometry(levels, None)
    }

    /// The materials of a model's parts, for instance to give a loaded model a custom shader.
    pub fn materials_of(&self, model: ModelId) -> Result<Vec<MaterialId>> {
        Ok(self
            .geometry
            .model(model)?
            .materials
            .iter()
            .map(|id| self.materials.id(id.row()))
            .collect())
    }

    /// What optimising a model's meshes did, and how many vertices its seams and hard edges add.
    pub fn mesh_report(&self, model: ModelId) -> Result<MeshReport> {
        Ok(self.geometry.model(model)?.report)
    }

    /// The least and the greatest corner of the box around a model.
    pub fn bounds(&self, model: ModelId) -> Result<(glam::Vec3, glam::Vec3)> {
        let row = &self.geometry.model(model)?.row;
        Ok((row.center - row.half_size, row.center + row.half_size))
    }

    /// Stops drawing a model's instances beyond `distance` from the camera.
    pub fn set_draw_distance(&mut self, model: ModelId, distance: f32) -> Result<()> {
        require(distance >= 0.0, "a draw distance cannot be negative or NaN")?;
        let index = self.geometry.models.row(model)?;
        self.geometry.models[index].row.draw_distance = distance;
        self.reshape();
        Ok(())
    }

    /// A part's material is its index in `materials`.
    fn add_optimised(&mut self, mut model: Model, materials: &[MaterialId]) -> Result<ModelId> {
        // Optimising asks only whether a material blends.
        let stand_in = |&id| MaterialData {
            alpha: if self.any_in_order([id]) { AlphaMode::Blend } else { AlphaMode::Opaque },
            ..MaterialData::default()
        };
        model.materials = materials.iter().map(stand_in).collect();
        let report = model.optimise();
        model.generate_lods();
        let coarser = model.lods.iter().map(|lod| (lod.error, &lod.parts));
        let levels =
            [(0.0, &model.parts)].into_iter().chain(coarser).map(|(error, parts)| LevelOfDetail {
                error,
                parts: parts.iter().map(|part| (&part.mesh, materials[part.material])).collect(),
            });
        let clips = model.animation.as_ref().zip(model.animated_bounds());
        let id = self.add_geometry(&levels.collect::<Vec<_>>(), clips)?;
        self.geometry.models[id.row()].report = report;
        Ok(id)
    }

    fn add_geometry(
        &mut self,
        levels: &[LevelOfDetail<'_>],
        clips: Option<Clips<'_>>,
    ) -> Result<ModelId> {
        require(
            !levels.is_empty() && levels.is_sorted_by(|a, b| a.error <= b.error),
            "a model needs levels whose errors rise",
        )?;
        levels.iter().try_for_each(|level| self.check_parts(&level.parts))?;
        let materials = || levels.iter().flat_map(|level| &level.parts).map(|(_, id)| *id);
        self.replan();
        self.reclaim();
        let id = self.geometry.add(levels, clips, self.any_in_order(materials()))?;
        let uses = materials().map(|material| Asset::Material(material.row()));
        self.hold(User::Asset(Asset::Model(id.row())), uses.collect());
        Ok(id)
    }

    fn check_parts(&self, parts: &[(&Mesh, MaterialId)]) -> Result<()> {
        parts.iter().try_for_each(|(mesh, material)| {
            self.materials.row(*material).and(Ok(mesh.validate()?))
        })
    }

    /// Transparent triangles blend in the order that their author gave them, which must stay.
    fn any_in_order(&self, materials: impl IntoIterator<Item = MaterialId>) -> bool {
        materials.into_iter().any(|id| self.materials[id.row()].needs_sorting())
    }
}
