use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::{Blend, MaterialId, ShaderId, TextureId};

/// How a surface looks. Materials live in a table on the GPU, and cost no draw call of their own.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// Linear colour and alpha, multiplied by the texture and the vertex colour.
    pub color: Vec4,
    /// The base texture.
    pub texture: TextureId,
    /// Applied to UVs before the texture and the maps are read. See [`with_tiling`](Self::with_tiling).
    pub uv_transform: Affine2,
    /// Whether light is ignored.
    pub unlit: bool,
    /// How it reflects light.
    pub reflectance: Reflectance,
    /// The linear light that it gives off.
    pub emissive: Vec3,
    /// Multiplies `emissive`.
    pub emissive_map: TextureId,
    /// Normals with x to the image's right and y to its top. Its image is [linear](crate::Image::into_linear).
    pub normal_map: TextureId,
    /// Scales x and y of the normal map.
    pub normal_scale: f32,
    /// Green multiplies the roughness, and blue the metallic share. Its image is linear too.
    pub metallic_roughness_map: TextureId,
    /// Makes it a cutout: nothing is drawn where alpha is below this.
    pub cutoff: Option<f32>,
    /// Makes it transparent. The three blends that [`Blend`] names share one sorted draw.
    pub blend: Option<Blend>,
    /// Whether it hides what is drawn later. `None` means yes if it is opaque, else no.
    pub depth_write: Option<bool>,
    /// Whether backs are drawn too.
    pub double_sided: bool,
    /// Lower queues draw first. `None` picks [`OPAQUE`](Self::OPAQUE), [`CUTOUT`](Self::CUTOUT)
    /// or [`TRANSPARENT`](Self::TRANSPARENT).
    pub queue: Option<i32>,
    /// Its custom functions, if any.
    pub shader: ShaderId,
    /// The macros that are defined in the shader. Each set of them is a variant of its own.
    pub keywords: Vec<String>,
    /// Handed to the shader's functions, so that materials of one variant can differ.
    pub parameters: [Vec4; 2],
    /// The farthest that the vertex function moves a vertex. Culling trusts it.
    pub displacement: f32,
    /// How much of the displacement is detail that a coarser mesh would miss. `None` means all of
    /// it. Zero suits a smooth bend, such as wind, and lets levels of detail start as early as usual.
    pub detail_displacement: Option<f32>,
    /// What stands in for it at each [quality level](crate::Scene::set_quality_level) from 1 on.
    /// The last serves the levels beyond.
    pub cheaper: Vec<MaterialId>,
}

/// How a lit material reflects light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reflectance {
    /// Alike in all directions. It is the cheaper, and so suits [`Material::cheaper`].
    Diffuse,
    /// glTF's model, with highlights.
    MetallicRoughness {
        /// From 0, for a non-metal, to 1.
        metallic: f32,
        /// From 0, for a mirror, to 1.
        roughness: f32,
    },
}

impl Default for Material {
    /// White, lit and opaque.
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            texture: TextureId::NONE,
            uv_transform: Affine2::IDENTITY,
            unlit: false,
            reflectance: Reflectance::Diffuse,
            emissive: Vec3::ZERO,
            emissive_map: TextureId::NONE,
            normal_map: TextureId::NONE,
            normal_scale: 1.0,
            metallic_roughness_map: TextureId::NONE,
            cutoff: None,
            blend: None,
            depth_write: None,
            double_sided: false,
            queue: None,
            shader: ShaderId::NONE,
            keywords: Vec::new(),
            parameters: [Vec4::ZERO; 2],
            displacement: 0.0,
            detail_displacement: None,
            cheaper: Vec::new(),
        }
    }
}

impl Material {
    /// The queue of opaque materials. What is transparent or writes no depth in a lower queue lies
    /// behind everything opaque, as a backdrop does.
    pub const OPAQUE: i32 = 2000;
    /// The queue of cutouts.
    pub const CUTOUT: i32 = 2450;
    /// The last queue that is drawn with the opaque ones, before the sky.
    pub const LAST_OPAQUE: i32 = 2500;
    /// The queue of blended materials.
    pub const TRANSPARENT: i32 = 3000;

    /// A lit, opaque material of a linear colour.
    pub fn lit(color: Vec4) -> Self {
        Self { color, ..Self::default() }
    }

    /// An opaque material of a linear colour that ignores light.
    pub fn unlit(color: Vec4) -> Self {
        Self { unlit: true, ..Self::lit(color) }
    }

    /// An unlit, double-sided cutout, as sprites and billboards usually are.
    pub fn sprite() -> Self {
        Self { cutoff: Some(0.5), double_sided: true, ..Self::unlit(Vec4::ONE) }
    }

    /// The same material, blended instead of opaque or cut out.
    #[must_use]
    pub fn blended(self, blend: Blend) -> Self {
        Self { blend: Some(blend), cutoff: None, ..self }
    }

    /// The same material, with UVs multiplied by `tiling` and then moved by `offset`.
    #[must_use]
    pub fn with_tiling(self, tiling: Vec2, offset: Vec2) -> Self {
        Self { uv_transform: Affine2::from_scale_angle_translation(tiling, 0.0, offset), ..self }
    }
}
