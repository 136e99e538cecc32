//! Adding and changing materials and textures.

use massdraw_assets::{AlphaMode, MaterialData, TextureRef};

use super::materials::MaterialEntry;
use crate::error::require;
use crate::{Blend, Error, Image, Material, MaterialId, Model, Result, Scene, Sheet};
use crate::{Reflectance, TextureId, TextureOptions};

/// Materials and textures. They stay for the life of the scene.
impl Scene {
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
        // Below the best quality, other rows may stand for this material, and this row for another.
        if self.quality_level > 0 || entry.displacement() != self.materials[index].displacement() {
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
        self.revision += 1;
        Ok(())
    }

    /// Draws each material as the one that it names for `level` in [`Material::cheaper`], if any.
    /// Level 0, the default, is the best.
    pub fn set_quality_level(&mut self, level: usize) {
        self.quality_level = level;
        self.reshape();
    }

    pub(super) fn drawn_material(&self, id: MaterialId) -> &MaterialEntry {
        let stand_in = self.materials[id.0 as usize]
            .material
            .cheaper
            .iter()
            .take(self.quality_level)
            .next_back();
        &self.materials[stand_in.unwrap_or(&id).0 as usize]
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
        for texture in [
            material.texture,
            material.emissive_map,
            material.normal_map,
            material.metallic_roughness_map,
        ] {
            texture.index(self.atlases.regions.len() as usize)?;
        }
        require(
            (0.0..f32::INFINITY).contains(&material.displacement),
            "a displacement must be finite and not negative",
        )?;
        require(
            material.detail_displacement.is_none_or(|it| it >= 0.0),
            "a detail displacement cannot be negative or NaN",
        )?;
        material.cheaper.iter().try_for_each(|id| id.index(self.materials.len()).map(drop))?;
        let variant = self.shaders.variant(&self.gpu, material.shader, &material.keywords)?;
        Ok(MaterialEntry::new(material, variant))
    }

    pub(super) fn import_material(
        &mut self,
        model: &Model,
        data: &MaterialData,
    ) -> Result<MaterialId> {
        let cutoff = if let AlphaMode::Mask(cutoff) = data.alpha { Some(cutoff) } else { None };
        let mut import = |texture: Option<TextureRef>| {
            let Some(texture) = texture else { return Ok(TextureId::NONE) };
            let image = model
                .images
                .get(texture.image)
                .ok_or(Error::Invalid("a material names an image that its model lacks"))?;
            let TextureRef { wrap, nearest, .. } = texture;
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
            texture: import(data.texture)?,
            emissive_map: import(data.emissive_texture)?,
            normal_map: import(data.normal_texture)?,
            metallic_roughness_map: import(data.metallic_roughness_texture)?,
            reflectance: Reflectance::MetallicRoughness {
                metallic: data.metallic,
                roughness: data.roughness,
            },
            emissive: data.emissive,
            normal_scale: data.normal_scale,
            uv_transform: data.textures().next().map(|it| it.transform).unwrap_or_default(),
            unlit: data.unlit,
            cutoff,
            blend: matches!(data.alpha, AlphaMode::Blend).then_some(Blend::ALPHA),
            double_sided: data.double_sided,
            ..Material::default()
        };
        self.add_material(material)
    }
}
