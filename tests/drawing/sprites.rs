//! Sprites, their 2D order, and billboards.

use massdraw::glam::{Vec2, Vec3, vec2, vec3};
use massdraw::{
    Billboard, Blend, Camera, Color, Facing, Handle, Image, Material, Order, Sprite, TextureId,
    TextureOptions,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// Red, green above blue and a hole.
const CORNERS: [[[u8; 4]; 2]; 2] = [[RED, GREEN], [BLUE, [0; 4]]];

fn corners(studio: &mut Studio) -> TestResult<TextureId> {
    let image = Image::from_fn([2, 2], |x, y| CORNERS[y as usize][x as usize]);
    Ok(studio
        .scene
        .add_texture(&image, TextureOptions { nearest: true, ..TextureOptions::sprite() })?)
}

/// What a sprite of [`CORNERS`] shows at a pixel, if anything.
fn sample(sprite: &Sprite, x: u32, y: u32) -> Option<[u8; 4]> {
    let offset = vec2(x as f32 + 0.5, (EDGE - y) as f32 - 0.5) - sprite.position;
    let local = Vec2::from_angle(-sprite.angle).rotate(offset) / sprite.size + sprite.pivot;
    let inside = local.cmpge(Vec2::ZERO).all() && local.cmplt(Vec2::ONE).all();
    let texel = Some(CORNERS[usize::from(local.y < 0.5)][usize::from(local.x >= 0.5)])
        .filter(|it| inside && it[3] > 0)?;
    Some([0, 1, 2, 3].map(|channel| texel[channel].min(sprite.color.0[channel])))
}

fn random_sprite(random: &mut fastrand::Rng, cell: TextureId) -> Sprite {
    let size = vec2(4.0 * random.u8(1..5) as f32, 4.0 * random.u8(1..5) as f32);
    Sprite {
        pivot: vec2(random.u8(..3) as f32, random.u8(..3) as f32) / 2.0,
        angle: random.u8(..4) as f32 * 90f32.to_radians(),
        color: Color::rgb(random.u8(60..), random.u8(60..), random.u8(60..)),
        layer: random.i32(-4..4),
        key: random.i8(-1..2) as f32,
        ..Sprite::new(cell, vec2(random.u8(..64) as f32, 4.0 * random.u8(..16) as f32), size)
            .flipped(random.bool(), random.bool())
    }
}

#[test]
fn moving_sprites_in_eight_layers_match_a_cpu_painter() -> TestResult {
    on_every_path(|studio| {
        studio.camera = Camera::pixels();
        for order in [Order::ByKey, Order::ByY] {
            studio.clear()?;
            let (random, cell) = (&mut fastrand::Rng::with_seed(10), corners(studio)?);
            // Cutouts and blended sprites share one order. Each list is in the order of creation.
            let mut batches = Vec::new();
            for material in [Material::sprite(), Material::sprite().blended(Blend::ALPHA)] {
                let batch = studio.quads::<Sprite>(material, &[])?;
                studio.scene.batch_mut(batch)?.order = order;
                batches.push((batch, Vec::<(Handle<Sprite>, Sprite)>::new()));
            }
            for _ in 0..4 {
                for (batch, sprites) in &mut batches {
                    for _ in 0..sprites.len() / 3 {
                        studio.scene.remove(sprites.remove(random.usize(..sprites.len())).0)?;
                    }
                    for (handle, sprite) in sprites.iter_mut() {
                        sprite.position +=
                            vec2(random.i8(-3..4) as f32, 4.0 * random.i8(-1..2) as f32);
                        studio.scene.set(*handle, *sprite)?;
                    }
                    for sprite in [0; 100].map(|_| random_sprite(random, cell)) {
                        sprites.push((studio.scene.add(*batch, sprite)?, sprite));
                    }
                }
                let mut all: Vec<_> = batches
                    .iter()
                    .flat_map(|(_, sprites)| sprites)
                    .map(|(_, sprite)| sprite)
                    .collect();
                all.sort_by_key(|it| {
                    (it.layer, if order == Order::ByY { -it.position.y } else { it.key } as i32)
                });
                let painted = Image::from_fn([EDGE; 2], |x, y| {
                    all.iter().rev().find_map(|it| sample(it, x, y)).unwrap_or(BLACK)
                });
                assert_alike(&studio.shoot()?, &painted, 1, 0.0);
            }
        }
        Ok(())
    })
}

#[test]
fn the_order_of_creation_survives_any_number_of_reuses() -> TestResult {
    by_default(|studio| {
        studio.camera = Camera::pixels();
        let batch = studio.quads::<Sprite>(Material::sprite(), &[])?;
        studio.scene.batch_mut(batch)?.order = Order::ByKey;
        // Each is smaller than the one before, so all three show only in the right order.
        let mut handles = std::collections::VecDeque::new();
        for step in 0..2400 {
            if handles.len() == 3 {
                studio.scene.remove(handles.pop_front().expect("three"))?;
            }
            let sprite = Sprite::new(
                TextureId::NONE,
                Vec2::splat(32.0),
                Vec2::splat(8.0 - 2.0 * (step % 3) as f32),
            );
            handles.push_back(
                studio
                    .scene
                    .add(batch, Sprite { color: Color([RED, GREEN, BLUE][step % 3]), ..sprite })?,
            );
            if step % 3 == 2 && (step < 9 || (1030..1045).contains(&step) || step == 2399) {
                let picture = studio.shoot()?;
                assert_eq!(
                    [RED, GREEN, BLUE].map(|it| count(&picture, it)),
                    [28, 20, 16],
                    "step {step}"
                );
            }
        }
        Ok(())
    })
}

#[test]
fn billboards_face_the_camera_from_anywhere() -> TestResult {
    on_every_path(|studio| {
        let cell = corners(studio)?;
        let batch = studio.quads(
            Material { double_sided: false, ..Material::sprite() },
            &[Billboard::new(cell, Vec3::ZERO, vec2(16.0, 8.0))],
        )?;
        for (facing, eye, wanted) in [
            (Facing::Camera, vec3(30.0, 50.0, -40.0), 32),
            (Facing::Upright, vec3(-30.0, 0.0, -40.0), 32),
            // From 60 degrees above, an upright one is half as tall.
            (Facing::Upright, vec3(50.0, 50.0 * 3f32.sqrt(), 0.0), 16),
        ] {
            studio.scene.batch_mut(batch)?.facing = facing;
            studio.camera = Camera::orthographic(eye, Vec3::ZERO, 64.0);
            let picture = studio.shoot()?;
            assert_eq!([RED, GREEN, BLUE].map(|it| count(&picture, it)), [wanted; 3]);
            assert_eq!(
                [picture.texel(30, 31), picture.texel(34, 31), picture.texel(30, 33)],
                [RED, GREEN, BLUE]
            );
        }
        Ok(())
    })
}

#[test]
fn many_layered_sprites_stay_in_front_of_the_world() -> TestResult {
    by_default(|studio| {
        studio.quads(flat(BLUE), &[at(0.0, 0.0, 0.0, 200.0)])?;
        let mut seen = Vec::new();
        for len in [2, 100_000] {
            let mut sprites = vec![Sprite::new(TextureId::NONE, vec2(900.0, 0.0), Vec2::ONE); len];
            sprites[0] = Sprite::new(TextureId::NONE, Vec2::ZERO, Vec2::splat(8.0));
            let batch = studio.quads(flat(RED), &sprites)?;
            studio.scene.batch_mut(batch)?.order = Order::ByKey;
            seen.push(count(&studio.shoot()?, RED));
            studio.scene.remove_batch(batch)?;
        }
        assert_eq!(seen, [64, 64]);
        Ok(())
    })
}
