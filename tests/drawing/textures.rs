//! Atlases, mip levels, wrapping and cutouts.

use bytemuck::{Pod, Zeroable};
use massdraw::assets::{Cell, Wrap};
use massdraw::glam::{Quat, Vec2, Vec3, vec2, vec3};
use massdraw::{
    Camera, Image, Material, Sheet, TextureId, TextureOptions, Transform, instance_layout,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

fn textured(studio: &mut Studio, image: &Image, options: TextureOptions) -> TestResult<Material> {
    Ok(Material { texture: studio.scene.add_texture(image, options)?, ..flat(WHITE) })
}

#[test]
fn an_unlit_texture_at_its_own_size_comes_out_unchanged() -> TestResult {
    on_every_path(|studio| {
        let image =
            Image::from_fn([EDGE; 2], |x, y| [(x * 4 + y % 4) as u8, (y * 4) as u8, 128, 255]);
        let material = textured(studio, &image, TextureOptions::default())?;
        studio.quads(material, &[at(0.0, 0.0, 0.0, 64.0)])?;
        let picture = studio.shoot()?;
        assert_alike(&picture, &image, 1, 0.0);
        assert!(pixels(&picture).all(|it| it[2] == 128));
        Ok(())
    })
}

#[test]
fn fine_checks_fade_to_grey_with_distance() -> TestResult {
    on_every_path(|studio| {
        let checks =
            Image::from_fn([256, 256], |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK });
        let material = textured(studio, &checks, TextureOptions::default())?;
        let floor = Transform::new(
            Vec3::ZERO,
            Quat::from_rotation_x(-90f32.to_radians()),
            Vec3::splat(8.0),
        );
        studio.quads(material, &[floor])?;
        studio.camera = Camera::perspective(vec3(0.0, 4.0, 9.0), Vec3::ZERO);
        let picture = studio.shoot()?;
        assert!(covered(&picture) > 500);
        assert!(pixels(&picture).all(|it| it == BLACK || near(it, pixel([0.5; 3]), 1)));
        Ok(())
    })
}

#[test]
fn textures_are_mapped_in_perspective() -> TestResult {
    on_every_path(|studio| {
        let halves = Image::from_fn([1, 2], |_, y| [RED, GREEN][y as usize]);
        let material = textured(
            studio,
            &halves,
            TextureOptions { nearest: true, ..TextureOptions::default() },
        )?;
        studio.quads(
            material,
            &[Transform::new(Vec3::ZERO, Quat::from_rotation_x(-1.2), Vec3::splat(6.0))],
        )?;
        // The halves meet at the point that the camera looks at, however steep the quad.
        studio.camera = Camera::perspective(Vec3::Z * 4.0, Vec3::ZERO);
        let picture = studio.shoot()?;
        assert_eq!((picture.texel(32, 31), picture.texel(32, 32)), (RED, GREEN));
        Ok(())
    })
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tile {
    position: Vec3,
    scale: f32,
    tiling: [f32; 4],
    cell: TextureId,
    cutoff: f32,
}
instance_layout!(Tile {
    position: Position,
    scale: UniformScale,
    tiling: Tiling,
    cell: Cell,
    cutoff: Cutoff
});

fn tile(cell: TextureId, scale: f32) -> Tile {
    Tile { position: vec3(0.1, 0.1, 0.0), scale, tiling: [1.0, 1.0, 0.0, 0.0], cell, cutoff: 0.0 }
}

#[test]
fn a_cell_never_shows_its_neighbour() -> TestResult {
    on_every_path(|studio| {
        let image = Image::from_fn([74, 37], |x, _| if x < 37 { RED } else { GREEN });
        let cells =
            [0, 37].map(|x| Cell { name: String::new(), origin: [x, 0], size: [37, 37] }).to_vec();
        let cells = studio.scene.add_sheet(&Sheet { image, cells }, TextureOptions::default())?;
        let batch = studio.quads(flat(WHITE), &[Tile::zeroed()])?;
        for (width, repeats) in
            [64, 4, 1].into_iter().flat_map(|width| [(width, 1.0), (width, 3.0)])
        {
            studio.scene.write(
                batch,
                0,
                &[Tile { tiling: [repeats, repeats, 0.0, 0.0], ..tile(cells[0], width as f32) }],
            )?;
            assert_eq!(count(&studio.shoot()?, RED), width * width);
        }
        Ok(())
    })
}

#[test]
fn textures_of_one_atlas_keep_their_wrap_modes() -> TestResult {
    on_every_path(|studio| {
        let halves = Image::from_fn([2, 1], |x, _| [RED, GREEN][x as usize]);
        let batch =
            studio.quads(flat(WHITE).with_tiling(vec2(2.0, 1.0), Vec2::ZERO), &[Tile::zeroed()])?;
        for (wrap, wanted) in [
            (Wrap::Repeat, [RED, GREEN, RED, GREEN, RED, GREEN, RED, GREEN]),
            (Wrap::Mirror, [GREEN, RED, RED, GREEN, GREEN, RED, RED, GREEN]),
            (Wrap::Clamp, [RED, RED, RED, GREEN, GREEN, GREEN, GREEN, GREEN]),
        ] {
            let cell = studio.scene.add_texture(
                &halves,
                TextureOptions { wrap: [wrap; 2], nearest: true, ..Default::default() },
            )?;
            // With the material's tiling, u runs from -1 to 3.
            studio.scene.write(
                batch,
                0,
                &[Tile { tiling: [2.0, 1.0, -1.0, 0.0], ..tile(cell, 64.0) }],
            )?;
            let picture = studio.shoot()?;
            assert_eq!(
                std::array::from_fn(|eighth| picture.texel(4 + 8 * eighth as u32, 32)),
                wanted,
                "{wrap:?}"
            );
        }
        Ok(())
    })
}

#[test]
fn a_repeating_texture_blends_across_its_edges_and_a_clamped_one_does_not() -> TestResult {
    on_every_path(|studio| {
        let corners =
            Image::from_fn([2, 2], |x, y| [[RED, GREEN], [BLUE, BLACK]][y as usize][x as usize]);
        let batch = studio.quads(flat(WHITE), &[Tile::zeroed()])?;
        // The pixel at (8, 8) is this far from the first texel's centre, towards the outside.
        let (far, near) = (0.5 - 8.5 / 32.0, 0.5 + 8.5 / 32.0);
        for (wrap, wanted) in
            [(Wrap::Repeat, [near * near, near * far, near * far]), (Wrap::Clamp, [1.0, 0.0, 0.0])]
        {
            let cell = studio
                .scene
                .add_texture(&corners, TextureOptions { wrap: [wrap; 2], ..Default::default() })?;
            studio.scene.write(batch, 0, &[Tile { position: Vec3::ZERO, ..tile(cell, 64.0) }])?;
            assert_pixel(&studio.shoot()?, [8, 8], pixel(wanted));
        }
        Ok(())
    })
}

#[test]
fn an_atlas_keeps_its_textures_as_it_grows() -> TestResult {
    by_default(|studio| {
        let color = |index: u32| [index as u8 * 20, 255 - index as u8, 7, 255];
        let mut tiles = Vec::new();
        for (edge, index) in [3, 200, 17, 1000, 2100, 2100, 5].into_iter().zip(0..) {
            let cell = studio
                .scene
                .add_texture(&Image::from_fn([edge; 2], |_, _| color(index)), Default::default())?;
            tiles.push(Tile {
                position: Vec3::X * (index as f32 * 8.0 - 28.0),
                tiling: [0.001, 0.001, 0.9, 0.9],
                ..tile(cell, 8.0)
            });
        }
        studio.quads(flat(WHITE), &tiles)?;
        let picture = studio.shoot()?;
        (0..7).for_each(|index| assert_pixel(&picture, [index * 8 + 4, 32], color(index)));
        Ok(())
    })
}

#[test]
fn a_cutout_keeps_its_coverage_and_colour_in_the_distance() -> TestResult {
    on_every_path(|studio| {
        // Specks of leaf on transparent black, which plain mips would thin out and darken.
        let random = &mut fastrand::Rng::with_seed(7);
        let specks: Vec<_> = (0..256 * 256).map(|_| random.f32() < 0.3).collect();
        let leaf = Image::from_fn([1024; 2], |x, y| {
            if specks[(y / 4 * 256 + x / 4) as usize] { GREEN } else { [0; 4] }
        });
        let material =
            Material { cutoff: Some(0.5), ..textured(studio, &leaf, TextureOptions::default())? };
        studio.quads(material, &[at(0.0, 0.0, 0.0, 64.0)])?;
        for edge in [1024, 64] {
            studio.view.resize([edge; 2])?;
            let picture = studio.shoot()?;
            let share = count(&picture, GREEN) as f32 / (edge * edge) as f32;
            assert!((share - 0.3).abs() < 0.05, "{share} at {edge} pixels");
            assert_eq!(count(&picture, GREEN), covered(&picture));
        }
        Ok(())
    })
}

#[test]
fn a_cutoff_is_the_materials_or_the_instances_and_what_is_cut_hides_nothing() -> TestResult {
    on_every_path(|studio| {
        let ramp = Image::from_fn([64, 1], |x, _| [255, 255, 255, x as u8 * 4 + 2]);
        let material =
            Material { cutoff: Some(0.75), ..textured(studio, &ramp, TextureOptions::sprite())? };
        let batch = studio.quads(material.clone(), &[at(0.0, 0.0, 1.0, 64.0)])?;
        studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 64.0)])?;
        assert_eq!(count(&studio.shoot()?, RED), 48 * 64);
        studio.scene.remove_batch(batch)?;
        studio.quads(
            material,
            &[Tile { position: Vec3::Z, cutoff: 0.25, ..tile(TextureId::NONE, 64.0) }],
        )?;
        assert_eq!(count(&studio.shoot()?, RED), 16 * 64);
        Ok(())
    })
}

/// A KTX2 file of 8x8 texels in BC1, whose four mip levels are each one of `colors` in RGB565.
fn bc1_file(colors: [u16; 4]) -> Vec<u8> {
    let level =
        |(blocks, color): (usize, u16)| (u64::from(color) * 0x1_0001).to_le_bytes().repeat(blocks);
    let levels: Vec<_> = [4, 1, 1, 1].into_iter().zip(colors).map(level).collect();
    let format = ash::vk::Format::BC1_RGBA_SRGB_BLOCK.as_raw() as u32;
    crate::ktx_file::ktx_file(format, [8, 8], 0, &Vec::from_iter(levels.iter().map(Vec::as_slice)))
}

#[test]
fn a_compressed_texture_draws_with_its_own_mips_beside_a_plain_one() -> TestResult {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("levels.ktx2");
    std::fs::write(&path, bc1_file([0xf800, 0x07e0, 0x001f, 0xffff]))?;
    on_every_path(|studio| {
        let compressed = studio.scene.add_texture(&Image::load(&path)?, Default::default())?;
        let plain = studio
            .scene
            .add_texture(&Image::from_fn([1, 1], |_, _| [9, 9, 9, 255]), Default::default())?;
        let tiles = [
            (compressed, 8.0),
            (compressed, 4.0),
            (compressed, 2.0),
            (compressed, 1.0),
            (plain, 3.0),
        ];
        let tiles: Vec<_> = tiles
            .iter()
            .zip(0..)
            .map(|(&(cell, scale), at)| Tile {
                position: vec3(at as f32 * 10.0 - 19.9, 0.1, 0.0),
                ..tile(cell, scale)
            })
            .collect();
        studio.quads(flat(WHITE), &tiles)?;
        let picture = studio.shoot()?;
        assert_eq!(
            [RED, GREEN, BLUE, WHITE, [9, 9, 9, 255]].map(|it| count(&picture, it)),
            [64, 16, 4, 1, 9]
        );
        Ok(())
    })
}
