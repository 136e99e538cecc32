//! Adding and changing materials and textures.

use massdraw_assets::{AlphaMode, Cell, MaterialData, TextureRef};

use super::materials::MaterialEntry;
use super::removal::{Asset, User};
use crate::error::require;
use crate::ids::RowId;
use crate::{Blend, Error, Image, Material, MaterialId, Model, Result, Scene, Sheet};
use crate::{Reflectance, TextureId, TextureOptions};

/// Materials and textures.
impl Scene {
    /// Adds a material. A variant of a custom shader is compiled now, unless it was before.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        self.materials.check_room(1)?;
        let (entry, uses) = self.material_entry(material)?;
        if entry.material.displacement > 0.0 {
            self.reshape();
        }
        let id = self.materials.insert(entry);
        self.hold(User::Asset(Asset::Material(id.row())), uses);
        self.replan();
        Ok(id)
    }

    /// A material. [`MaterialId::NONE`] gives that of plain meshes.
    pub fn material(&self, id: MaterialId) -> Result<&Material> {
        Ok(&self.materials[self.materials.row(id)?].material)
    }

    /// Replaces a material. Only its row of the table is uploaded.
    pub fn set_material(&mut self, id: MaterialId, material: Material) -> Result<()> {
        let (index, (entry, uses)) = (self.materials.row(id)?, self.material_entry(material)?);
        // Below the best quality, other rows may stand for this material, and this row for another.
        if self.quality_level > 0 || entry.displacement() != self.materials[index].displacement() {
            self.reshape();
        }
        let prepared = self.prepared.get_mut();
        if prepared.plan.is_some() && entry.plans_like(&self.materials[index]) {
            let group = prepared.materials.rows()[index].group;
            prepared.materials.write(index, &[entry.row(self.materials.id(index), group)])?;
        } else {
            self.replan();
        }
        self.materials[index] = entry;
        self.hold(User::Asset(Asset::Material(index)), uses);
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
        let stand_in =
            self.materials[id.row()].material.cheaper.iter().take(self.quality_level).next_back();
        &self.materials[stand_in.unwrap_or(&id).row()]
    }

    /// Packs an image, with its mip levels, into the scene's atlas for its format.
    pub fn add_texture(&mut self, image: &Image, options: TextureOptions) -> Result<TextureId> {
        self.reclaim();
        Ok(self.atlases.add([Ok(image)].into_iter(), options)?[0])
    }

    /// Packs each cell of a sprite sheet as a texture of its own, in the sheet's order.
    /// Their [numbers](TextureId::number) count up.
    pub fn add_sheet(&mut self, sheet: &Sheet, options: TextureOptions) -> Result<Vec<TextureId>> {
        let crop = |cell: &Cell| Ok(sheet.image.crop(cell.origin, cell.size)?);
        self.reclaim();
        self.atlases.add(sheet.cells.iter().map(crop), options)
    }

    /// Checks a material, and gives its entry and what it uses.
    fn material_entry(&mut self, material: Material) -> Result<(MaterialEntry, Vec<Asset>)> {
        let Material { texture, emissive_map, normal_map, metallic_roughness_map, .. } = material;
        let textures = [texture, emissive_map, normal_map, metallic_roughness_map]
            .map(|id| self.atlases.textures.row(id).map(Asset::Texture));
        let stand_ins =
            material.cheaper.iter().map(|&id| self.materials.row(id).map(Asset::Material));
        let uses = textures.into_iter().chain(stand_ins).collect::<Result<_>>()?;
        require(
            (0.0..f32::INFINITY).contains(&material.displacement),
            "a displacement must be finite and not negative",
        )?;
        require(
            material.detail_displacement.is_none_or(|it| it >= 0.0),
            "a detail displacement cannot be negative or NaN",
        )?;
        let variant = self.shaders.variant(&self.gpu, material.shader, &material.keywords)?;
        Ok((MaterialEntry::new(material, variant), uses))
    }

    /// Adds a material of `model` and its textures, and lists them all in `imports`.
    pub(super) fn import_material(
        &mut self,
        model: &Model,
        data: &MaterialData,
        imports: &mut Vec<Asset>,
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
            .inspect(|id| imports.push(Asset::Texture(id.row())))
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
        self.add_material(material).inspect(|id| imports.push(Asset::Material(id.row())))
    }
}
