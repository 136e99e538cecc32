//! The sprite scenes, with their pictures in one atlas.

use bench_shared::SIZE;
use bench_shared::sprites::{self, CELL_TEXELS, CELLS, LAYERS, PIXELS};
use bevy::mesh::MeshTag;
use bevy::prelude::*;
use bevy::sprite::SpriteAlphaMode;

use crate::motion::at;
use crate::scenes::Setup;
use crate::settings::Setting;
use crate::solids::spawn_meshes;
use crate::tagged::Tagged;
use crate::texture::with_mips;
use crate::view::camera_3d;

const MIP_LEVELS: u32 = 4;
const SPRITE_SIZE: Vec2 = Vec2::splat(PIXELS);

pub fn build(
    world: &mut World,
    &Setup { ref settings, count, .. }: &Setup,
    blends: bool,
) -> Entity {
    let image = world.add_asset(atlas(blends));
    // Spawning layer by layer leaves Bevy's sort the least to do.
    let instances = (0..LAYERS).flat_map(|layer| (layer..count).step_by(LAYERS)).map(|index| {
        let position = Vec2::from(sprites::position(index)) - UVec2::from(SIZE).as_vec2() / 2.0;
        (at(position.extend((index % LAYERS) as f32)), sprites::cell(index))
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
        return camera_3d(world, settings, lens.into(), Transform::from_xyz(0.0, 0.0, 10.0));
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
fn atlas(blends: bool) -> Image {
    let texel = |x: u32, y: u32| {
        let texel = UVec4::from(sprites::texel(x / CELL_TEXELS, x % CELL_TEXELS, y).map(u32::from));
        // `Sprite` always blends, so opaque discs are its nearest thing to a cutout.
        if blends { texel } else { texel.with_w(255 * texel.w.min(1)) }
    };
    let size = uvec2(CELLS * CELL_TEXELS, CELL_TEXELS);
    let mut bytes = Vec::new();
    for step in (0..MIP_LEVELS).map(|level| 1 << level) {
        for top in (0..size.y).step_by(step as usize) {
            for left in (0..size.x).step_by(step as usize) {
                let block = (0..step * step).map(|it| texel(left + it % step, top + it / step));
                bytes.extend((block.sum::<UVec4>() / (step * step)).to_array().map(|it| it as u8));
            }
        }
    }
    with_mips(size.into(), MIP_LEVELS, bytes)
}
