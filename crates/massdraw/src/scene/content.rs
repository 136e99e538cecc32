//! Adding models, materials and textures.

use std::path::Path;

use massdraw_assets::{AlphaMode, MaterialData, TextureRef};

use super::geometry::Level;
use super::materials::MaterialEntry;
use crate::error::require;
use crate::{
    Blend, Error, Image, Material, MaterialId, Mesh, Model, ModelId, Result, Scene, Sheet,
};
use crate::{TextureId, TextureOptions};

/// Models, materials and textures. They stay for the life of the scene.
impl Scene {
    /// Reads a glTF, GLB or OBJ file, with its materials and textures.
    pub fn load_model(&mut self, path: impl AsRef<Path>) -> Result<ModelId> {
        self.add_model(&Model::load(path)?)
    }

    /// Adds a model, with its materials and textures.
    pub fn add_model(&mut self, model: &Model) -> Result<ModelId> {
        let materials: Vec<_> = model
            .materials
            .iter()
            .map(|data| self.import_material(model, data))
            .collect::<Result<_>>()?;
        let parts = model.parts.iter().map(|part| {
            let unknown = Error::Invalid("a part names a material that its model lacks");
            Ok((&part.mesh, *materials.get(part.material).ok_or(unknown)?))
        });
        self.add_parts(&parts.collect::<Result<Vec<_>>>()?)
    }

    /// Adds a model of one mesh, which is white and lit unless a batch or instance says otherwise.
    pub fn add_mesh(&mut self, mesh: &Mesh) -> Result<ModelId> {
        self.add_parts(&[(mesh, MaterialId::NONE)])
    }

    /// Adds a model of several meshes, each with its material.
    pub fn add_parts(&mut self, parts: &[(&Mesh, MaterialId)]) -> Result<ModelId> {
        self.add_levels(&[Level { error: 0.0, parts: parts.to_vec() }])
    }

    pub(super) fn add_levels(&mut self, levels: &[Level<'_>]) -> Result<ModelId> {
        for (mesh, material) in levels.iter().flat_map(|level| &level.parts) {
            mesh.validate()?;
            material.index(self.materials.len())?;
        }
        self.replan();
        self.geometry.add(levels)
    }

    /// The least and the greatest corner of the box around a model.
    pub fn bounds(&self, model: ModelId) -> Result<(glam::Vec3, glam::Vec3)> {
        let row = &self.geometry.models[model.index(self.geometry.models.len())?].row;
        Ok((row.center - row.half_size, row.center + row.half_size))
    }

    /// Stops drawing a model's instances beyond `distance` from the camera.
    pub fn set_draw_distance(&mut self, model: ModelId, distance: f32) -> Result<()> {
        require(distance >= 0.0, "a draw distance cannot be negative or NaN")?;
        let index = model.index(self.geometry.models.len())?;
        self.geometry.models[index].row.draw_distance = distance;
        self.reshape();
        Ok(())
    }

    /// Adds a material. A variant of a custom shader is compiled now, unless it was before.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        let entry = self.material_entry(material)?;
        if entry.material.displacement > 0.0 {
            self.reshape();
        }
        self.materials.push(entry);
        self.replan();
        Ok(MaterialId(self.materials.len() as u32 - 1))
    }

    /// A material. [`MaterialId::NONE`] gives that of plain meshes.
    pub fn material(&self, id: MaterialId) -> Result<&Material> {
        Ok(&self.materials[id.index(self.materials.len())?].material)
    }

    /// Replaces a material. Only its row of the table is uploaded.
    pub fn set_material(&mut self, id: MaterialId, material: Material) -> Result<()> {
        let (index, entry) = (id.index(self.materials.len())?, self.material_entry(material)?);
        if entry.material.displacement != self.materials[index].material.displacement {
            self.reshape();
        }
        let prepared = self.prepared.get_mut();
        if prepared.plan.is_some() && entry.plans_like(&self.materials[index]) {
            prepared
                .materials
                .write(index, &[entry.row(prepared.materials.rows()[index].group)])?;
        } else {
            self.replan();
        }
        self.materials[index] = entry;
        Ok(())
    }

    /// Packs an image, with its mip levels, into the scene's atlas for its format.
    pub fn add_texture(&mut self, image: &Image, options: TextureOptions) -> Result<TextureId> {
        self.atlases.add(image, options)
    }

    /// Packs each cell of a sprite sheet as a texture of its own, in the sheet's order.
    pub fn add_sheet(&mut self, sheet: &Sheet, options: TextureOptions) -> Result<Vec<TextureId>> {
        let cells = sheet.cells.iter();
        cells
            .map(|cell| self.add_texture(&sheet.image.crop(cell.origin, cell.size)?, options))
            .collect()
    }

    fn material_entry(&mut self, material: Material) -> Result<MaterialEntry> {
        material.texture.index(self.atlases.regions.len() as usize)?;
        require(
            (0.0..f32::INFINITY).contains(&material.displacement),
            "a displacement must be finite and not negative",
        )?;
        let variant = self.shaders.variant(&self.gpu, material.shader, &material.keywords)?;
        Ok(MaterialEntry::new(material, variant))
    }

    fn import_material(&mut self, model: &Model, data: &MaterialData) -> Result<MaterialId> {
        let cutoff = if let AlphaMode::Mask(cutoff) = data.alpha { Some(cutoff) } else { None };
        let mut import = |texture: &TextureRef| {
            let image = model
                .images
                .get(texture.image)
                .ok_or(Error::Invalid("a material names an image that its model lacks"))?;
            let TextureRef { wrap, nearest, .. } = *texture;
            self.add_texture(
                image,
                TextureOptions {
                    wrap,
                    nearest,
                    cutoff: cutoff.unwrap_or(0.5),
                    premultiplied: false,
                },
            )
        };
        let material = Material {
            color: data.base_color,
            texture: data.texture.as_ref().map(&mut import).transpose()?.unwrap_or_default(),
            uv_transform: data.texture.as_ref().map(|it| it.transform).unwrap_or_default(),
            unlit: data.unlit,
            cutoff,
            blend: matches!(data.alpha, AlphaMode::Blend).then_some(Blend::ALPHA),
            double_sided: data.double_sided,
            ..Material::default()
        };
        self.add_material(material)
    }
}
