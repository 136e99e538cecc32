//! Textures from texels.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

/// `texels` holds one level after another, in sRGB with alpha.
pub fn with_mips([width, height]: [u32; 2], levels: u32, texels: Vec<u8>) -> Image {
    let (size, format) = (Extent3d { width, height, ..default() }, TextureFormat::Rgba8UnormSrgb);
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::default());
    (image.data, image.texture_descriptor.mip_level_count) = (Some(texels), levels);
    image
}
