//! What a file says about a surface.

use glam::{Affine2, Vec3, Vec4};

/// A surface's colour is `base_color` times its texture times its vertex colour. Light follows glTF's
/// metallic-roughness model. All maps of a loaded material share one transform.
#[derive(Clone, Debug, PartialEq)]
pub struct MaterialData {
    /// The name in the file, which may be empty or shared.
    pub name: String,
    /// Linear RGBA.
    pub base_color: Vec4,
    /// The base colour texture.
    pub texture: Option<TextureRef>,
    /// What the colour's alpha does.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// Whether the colour is shown as it is, whatever the light.
    pub unlit: bool,
    /// From 0, for a non-metal, to 1.
    pub metallic: f32,
    /// Perceptual roughness, from 0, for a mirror, to 1.
    pub roughness: f32,
    /// The light that the surface gives off, in linear RGB. It may be above 1.
    pub emissive: Vec3,
    /// Scales x and y of the normal map's vectors.
    pub normal_scale: f32,
    /// Green multiplies `roughness`, and blue `metallic`. The image is
    /// [`Rgba8Linear`](crate::ImageFormat::Rgba8Linear).
    pub metallic_roughness_texture: Option<TextureRef>,
    /// Normals with x to the image's right, y to its top and z out of the surface, each stored as
    /// (n + 1) / 2. The image is [`Rgba8Linear`](crate::ImageFormat::Rgba8Linear).
    pub normal_texture: Option<TextureRef>,
    /// Multiplies `emissive`.
    pub emissive_texture: Option<TextureRef>,
}

impl MaterialData {
    /// The maps that it has, in the order base colour, metallic-roughness, normal, emissive.
    pub fn textures(&self) -> impl Iterator<Item = TextureRef> + use<> {
        [self.texture, self.metallic_roughness_texture, self.normal_texture, self.emissive_texture]
            .into_iter()
            .flatten()
    }
}

impl Default for MaterialData {
    /// White, opaque, single-sided and lit; a fully rough non-metal.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            texture: None,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            metallic: 0.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            emissive_texture: None,
        }
    }
}

/// What a surface's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// The surface is opaque where alpha is at or above this cutoff, and absent elsewhere.
    Mask(f32),
    /// The surface is blended over what lies behind it.
    Blend,
}

/// An image, and how a material samples it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TextureRef {
    /// An index into [`Model::images`](crate::Model::images).
    pub image: usize,
    /// Along u, and along v.
    pub wrap: [Wrap; 2],
    /// Whether magnified texels are shown as sharp squares.
    pub nearest: bool,
    /// Applied to a mesh's UVs before sampling.
    pub transform: Affine2,
}

/// What a texture shows outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, flipped every other time.
    Mirror,
    /// The texel at the edge.
    Clamp,
}
