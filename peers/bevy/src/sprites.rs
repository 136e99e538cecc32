//! Discs eight pixels wide, of 16 pictures in one atlas, in eight layers.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::SpriteAlphaMode;

use crate::measure::SIZE;
use crate::placement::{at, unit_point};
use crate::settings::{Setting, Settings};
use crate::solids::{camera_3d, spawn_meshes};
use crate::tagged::Tagged;

const CELLS: u32 = 16;
const CELL_TEXELS: u32 = 32;
const MIP_LEVELS: u32 = 4;
const SPRITE_SIZE: Vec2 = Vec2::splat(8.0);

pub fn cut_out(world: &mut World, settings: &Settings, count: usize) -> Entity {
    build(world, settings, count, false)
}

pub fn blended(world: &mut World, settings: &Settings, count: usize) -> Entity {
    build(world, settings, count, true)
}

fn build(world: &mut World, settings: &Settings, count: usize, blends: bool) -> Entity {
    // `Sprite` always blends, so opaque discs are its nearest thing to a cutout.
    let image = world.add_asset(atlas(if blends { 200 } else { 255 }));
    // Spawning layer by layer leaves Bevy's sort the least to do.
    let instances = (0..8).flat_map(|layer| (layer..count).step_by(8)).map(|index| {
        let position = unit_point(index).truncate() * SIZE.as_vec2();
        (at(position.extend((index % 8) as f32)), index / 8 % CELLS as usize)
    });
    let cell_rect = |cell: usize| {
        let (left, side) = (cell as f32 * CELL_TEXELS as f32, CELL_TEXELS as f32);
        Some(Rect::new(left, 0.0, left + side, side))
    };
    if settings.has(Setting::Quads) {
        let quads: Vec<_> = (0..CELLS).map(|cell| Mesh3d(world.add_asset(quad(cell)))).collect();
        let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(StandardMaterial {
            base_color_texture: Some(image),
            unlit: true,
            alpha_mode: if blends { AlphaMode::Blend } else { AlphaMode::Mask(0.5) },
            ..default()
        }));
        let meshes = instances.map(|(place, cell)| (place, quads[cell].clone(), material.clone()));
        spawn_meshes(world, settings, meshes);
        let lens = OrthographicProjection::default_3d();
        return camera_3d(world, settings, lens.into(), Vec3::Z * 10.0);
    }
    if settings.has(Setting::Tagged) {
        let quad = Mesh2d(world.add_asset(Rectangle::from_size(SPRITE_SIZE)));
        let material = MeshMaterial2d::<Tagged>(world.add_asset(Tagged { atlas: image, blends }));
        world
            .spawn_batch(instances.map(|(place, cell)| {
                (place, MeshTag(cell as u32), quad.clone(), material.clone())
            }));
    } else if settings.has(Setting::SpriteMesh) {
        let alpha_mode = if blends { SpriteAlphaMode::Blend } else { SpriteAlphaMode::Mask(0.5) };
        let sprite = SpriteMesh { image, alpha_mode, ..SpriteMesh::sized(SPRITE_SIZE) };
        world.spawn_batch(
            instances.map(|(place, cell)| {
                (place, SpriteMesh { rect: cell_rect(cell), ..sprite.clone() })
            }),
        );
    } else {
        let sprite = Sprite { image, ..Sprite::sized(SPRITE_SIZE) };
        world.spawn_batch(
            instances
                .map(|(place, cell)| (place, Sprite { rect: cell_rect(cell), ..sprite.clone() })),
        );
    }
    world.spawn(Camera2d).id()
}

/// A quad whose UVs cover one cell, so that all can share a material.
fn quad(cell: u32) -> Mesh {
    let mesh = Mesh::from(Rectangle::from_size(SPRITE_SIZE));
    let corners = mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(|it| it.as_float3());
    let uv = |&[x, y, _]: &[f32; 3]| {
        vec2((cell as f32 + 0.5 + x / SPRITE_SIZE.x) / CELLS as f32, 0.5 - y / SPRITE_SIZE.y)
    };
    let uvs: Vec<_> = corners.expect("a rectangle has positions").iter().map(uv).collect();
    mesh.with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
}

/// The cells in a row, with the mip levels that massdraw makes unasked.
fn atlas(opacity: u32) -> Image {
    let texel = |x: u32, y: u32| {
        let (cell, x) = (x / CELL_TEXELS, x % CELL_TEXELS);
        let inside = (uvec2(x, y).as_vec2() - 15.5).length() < 15.0;
        uvec4(cell * 16, 8 * x, 8 * y, if inside { opacity } else { 0 })
    };
    let size = Extent3d { width: CELLS * CELL_TEXELS, height: CELL_TEXELS, ..default() };
    let mut bytes = Vec::new();
    for step in (0..MIP_LEVELS).map(|level| 1 << level) {
        for top in (0..size.height).step_by(step as usize) {
            for left in (0..size.width).step_by(step as usize) {
                let block = (0..step * step).map(|it| texel(left + it % step, top + it / step));
                bytes.extend((block.sum::<UVec4>() / (step * step)).to_array().map(|it| it as u8));
            }
        }
    }
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, usage);
    (image.data, image.texture_descriptor.mip_level_count) = (Some(bytes), MIP_LEVELS);
    image
}
