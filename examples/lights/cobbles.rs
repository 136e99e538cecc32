//! A wet, cobbled road: a material with a base texture, a normal map and a roughness map.

use glam::{Vec2, Vec3, uvec2, vec3};
use massdraw::assets::Wrap;
use massdraw::{Color, Image, Material, MaterialId, Reflectance, Scene, TextureOptions};
use massdraw_viewer::Result;

use crate::common::scatter::random;

/// Along each edge of the maps.
const TEXELS: u32 = 256;
const STONES: f32 = 16.0;
const METRES: f32 = 4.0;

/// The material for a road whose UVs span `size` metres.
pub fn add(scene: &mut Scene, size: Vec2) -> Result<MaterialId> {
    let options = TextureOptions { wrap: [Wrap::Repeat; 2], ..TextureOptions::default() };
    let color = paint(|rim, dice| {
        let grey = (0.1 + 0.12 * dice.x) * (1.0 - 0.8 * rim.length().min(1.0));
        Color::from_linear(grey * vec3(1.0, 0.97, 1.05)).0
    });
    let normals = paint(|rim, dice| {
        let slope = 0.6 * rim + 0.14 * (dice.truncate() - 0.5);
        bytes(0.5 + 0.5 * vec3(slope.x, -slope.y, 1.0).normalize())
    });
    let roughness = paint(|rim, dice| bytes(Vec3::Y * (0.25 + 0.2 * dice.z + 0.3 * rim.length())));
    let material = Material {
        texture: scene.add_texture(&color, options)?,
        normal_map: scene.add_texture(&normals.into_linear(), options)?,
        metallic_roughness_map: scene.add_texture(&roughness.into_linear(), options)?,
        reflectance: Reflectance::MetallicRoughness { metallic: 0.0, roughness: 1.0 },
        ..Material::default()
    };
    Ok(scene.add_material(material.with_tiling(size / METRES, Vec2::ZERO))?)
}

/// `texel` gets how near it is to its stone's rim, from -1 to 1 each way, and the stone's own dice.
fn paint(texel: impl Fn(Vec2, Vec3) -> [u8; 4]) -> Image {
    Image::from_fn([TEXELS; 2], |x, y| {
        let mut at = (uvec2(x, y).as_vec2() + 0.5) * STONES / TEXELS as f32;
        at.x = (at.x + 0.5 * at.y.floor()) % STONES;
        let rim = (2.0 * at.fract() - 1.0).map(|it| it.powi(5));
        texel(rim, random(at.x as usize, at.y as u32).truncate())
    })
}

fn bytes(values: Vec3) -> [u8; 4] {
    values.extend(1.0).to_array().map(|it| (255.0 * it).round() as u8)
}
