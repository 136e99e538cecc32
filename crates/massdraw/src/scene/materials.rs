//! A scene's materials, and the groups that they are drawn in.

use glam::Vec2;

use crate::{Blend, Material, MaterialId, Reflectance, TextureId, tables};

/// What materials must share to be drawn together. Groups are drawn in this type's order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GroupKey {
    /// Whether hardware draws it in sorted order, after the visibility buffer is shaded.
    pub ordered: bool,
    pub queue: i32,
    /// Whether the rasterisers must test alpha.
    pub clips: bool,
    /// The shader variant: 0 for the built-in one.
    pub variant: u32,
    pub blend: Option<Blend>,
    pub depth_write: bool,
}

impl GroupKey {
    /// Whether it must blend with the real colour behind it, as opposed to a layer that goes over that later.
    pub fn needs_behind(&self) -> bool {
        self.blend.is_some_and(|blend| blend != Blend::PREMULTIPLIED)
    }
}

#[derive(Clone)]
pub(crate) struct MaterialEntry {
    pub material: Material,
    pub key: GroupKey,
}

impl Default for MaterialEntry {
    fn default() -> Self {
        Self::new(Material::default(), 0)
    }
}

impl MaterialEntry {
    pub fn new(material: Material, variant: u32) -> Self {
        let usual_queue = match (material.blend, material.cutoff) {
            (Some(_), _) => Material::TRANSPARENT,
            (None, Some(_)) => Material::CUTOUT,
            (None, None) => Material::OPAQUE,
        };
        let queue = material.queue.unwrap_or(usual_queue);
        let depth_write = material.depth_write.unwrap_or(material.blend.is_none());
        let ordered = material.blend.is_some() || !depth_write || queue > Material::LAST_OPAQUE;
        // The shader premultiplies for these two.
        let shared = |blend| {
            if [Blend::ALPHA, Blend::ADDITIVE].contains(&blend) {
                Blend::PREMULTIPLIED
            } else {
                blend
            }
        };
        let clips = !ordered && material.cutoff.is_some();
        let key = GroupKey {
            ordered,
            queue,
            clips,
            variant,
            blend: material.blend.map(shared),
            depth_write,
        };
        Self { material, key }
    }

    /// Whether the order in which it is drawn changes the picture.
    pub fn needs_sorting(&self) -> bool {
        let additive = self.material.blend == Some(Blend::ADDITIVE);
        if self.key.depth_write { self.key.blend.is_some() } else { !additive }
    }

    /// Whether one can replace the other with no change to how the scene is planned.
    pub fn plans_like(&self, other: &Self) -> bool {
        let plan = |it: &Self| {
            (
                it.key,
                it.material.blend,
                it.material.cutoff.is_some(),
                it.material.double_sided,
                it.displacement(),
                it.uses(),
            )
        };
        plan(self) == plan(other)
    }

    /// What it needs of shading.
    pub fn uses(&self) -> u32 {
        let Material { reflectance, emissive_map, normal_map, metallic_roughness_map, .. } =
            self.material;
        tables::flags(&[
            (tables::uses::PHYSICAL, reflectance != Reflectance::Diffuse),
            (
                tables::uses::MAPS,
                [emissive_map, normal_map, metallic_roughness_map] != [TextureId::NONE; 3],
            ),
        ])
    }

    /// All of it, and the part that is detail.
    pub fn displacement(&self) -> Vec2 {
        Vec2::new(
            self.material.displacement,
            self.material.detail_displacement.unwrap_or(self.material.displacement),
        )
    }

    pub fn row(&self, id: MaterialId, group: u32) -> tables::Material {
        let material = &self.material;
        let blend = material.blend;
        let (metallic, roughness) = match material.reflectance {
            Reflectance::Diffuse => (0.0, 1.0),
            Reflectance::MetallicRoughness { metallic, roughness } => (metallic, roughness),
        };
        tables::Material {
            color: material.color.to_array(),
            parameters: material.parameters.map(|it| it.to_array()),
            uv_transform: material.uv_transform.to_cols_array(),
            texture: material.texture.number(),
            normal_map: material.normal_map.number(),
            metallic_roughness_map: material.metallic_roughness_map.number(),
            emissive_map: material.emissive_map.number(),
            emissive: material.emissive,
            metallic,
            roughness,
            normal_scale: material.normal_scale,
            cutoff: material.cutoff.unwrap_or(0.0),
            displacement: self.displacement(),
            flags: tables::flags(&[
                (tables::Material::UNLIT, material.unlit),
                (tables::Material::PHYSICAL, material.reflectance != Reflectance::Diffuse),
                (tables::Material::BACKDROP, self.key.ordered && self.key.queue < Material::OPAQUE),
                (tables::Material::CUTOUT, material.cutoff.is_some()),
                (tables::Material::DOUBLE_SIDED, material.double_sided),
                (tables::Material::PREMULTIPLIED, blend == Some(Blend::PREMULTIPLIED)),
                (tables::Material::ADDITIVE, blend == Some(Blend::ADDITIVE)),
                (tables::Material::ALPHA_BLENDED, blend == Some(Blend::ALPHA)),
            ]),
            group,
            shader: self.key.variant,
            id: id.0,
        }
    }
}
