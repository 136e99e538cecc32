//! What a file says about a surface.

use glam::{Affine2, Vec4};

/// A surface's colour is `base_color` times its texture times its vertex colour.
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
}

impl Default for MaterialData {
    /// White, opaque, single-sided and lit.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            texture: None,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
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
