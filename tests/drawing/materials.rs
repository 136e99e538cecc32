//! Built-in materials, per-instance properties, and what they cost in commands.

use bytemuck::{Pod, Zeroable};
use massdraw::glam::{Quat, Vec3, Vec4, vec3, vec4};
use massdraw::{
    Camera, Color, Material, MaterialId, Mesh, ModelId, Scaled, Statistics, Transform,
    instance_layout,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Dressed {
    position: Vec3,
    scale: f32,
    model: ModelId,
    material: MaterialId,
    color: Color,
    greyscale: f32,
}
instance_layout!(Dressed {
    position: Position,
    scale: UniformScale,
    model: Model,
    material: Material,
    color: Color,
    greyscale: Greyscale
});

fn dressed(x: f32) -> Dressed {
    Dressed { position: Vec3::X * x, scale: 8.0, color: Color::WHITE, ..Zeroable::zeroed() }
}

#[test]
fn base_colour_vertex_colour_and_the_sun_multiply() -> TestResult {
    on_every_path(|studio| {
        let light = &mut studio.scene.light;
        (light.to_sun, light.sun, light.ambient) =
            (Vec3::Z, vec3(1.0, 0.5, 0.25), Vec3::splat(0.1));
        let quad = Mesh::quad().with_colors(&[vec4(0.5, 1.0, 1.0, 1.0); 4]);
        let turned = Transform::new(
            Vec3::ZERO,
            Quat::from_rotation_y(60f32.to_radians()),
            Vec3::splat(30.0),
        );
        studio.shapes(&quad, Material::lit(vec4(0.8, 0.6, 1.0, 1.0)), &[turned])?;
        assert_pixel(&studio.shoot()?, CENTER, pixel([0.4 * 0.6, 0.6 * 0.35, 0.225]));
        Ok(())
    })
}

#[test]
fn a_back_shows_only_if_double_sided_and_is_lit_as_a_front() -> TestResult {
    on_every_path(|studio| {
        let facing = |x: f32, angle: f32| {
            Transform::new(Vec3::X * x, Quat::from_rotation_y(angle.to_radians()), Vec3::splat(8.0))
        };
        studio.quads(Material::default(), &[facing(-16.0, 180.0)])?;
        studio.quads(
            Material { double_sided: true, ..Material::default() },
            &[facing(0.0, 180.0), facing(16.0, 0.0)],
        )?;
        let picture = studio.shoot()?;
        assert_eq!(covered(&picture), 128);
        assert_eq!(picture.texel(32, 32), picture.texel(48, 32));
        Ok(())
    })
}

#[test]
fn each_instance_has_its_own_model_material_colour_and_greyscale() -> TestResult {
    on_every_path(|studio| {
        let (green, orange) = (
            studio.paint(GREEN)?,
            studio.scene.add_material(Material::unlit(vec4(1.0, 0.5, 0.0, 1.0)))?,
        );
        let half = Mesh::new(&[Vec3::ZERO, Vec3::X, Vec3::Y], &[0, 1, 2]);
        let model = studio.scene.add_parts(&[(&half, green)])?;
        let batch = studio.batch(
            model,
            &[
                dressed(-30.0),
                Dressed { model: ModelId::QUAD, material: orange, ..dressed(-12.0) },
                Dressed {
                    model: ModelId::QUAD,
                    material: orange,
                    color: Color::rgb(128, 255, 255),
                    ..dressed(0.0)
                },
                Dressed {
                    model: ModelId::QUAD,
                    material: orange,
                    color: Color::rgb(255, 0, 255),
                    greyscale: 1.0,
                    ..dressed(12.0)
                },
                Dressed { model: ModelId::QUAD, material: orange, greyscale: 0.5, ..dressed(24.0) },
            ],
        )?;
        let (picture, luminance) = (studio.shoot()?, 0.2126 + 0.5 * 0.7152);
        assert_eq!(count(&picture, GREEN), 28);
        assert_pixel(&picture, [20, 32], pixel([1.0, 0.5, 0.0]));
        assert_pixel(&picture, [32, 32], [128, encode(0.5), 0, 255]);
        assert_pixel(&picture, [44, 32], pixel([luminance, 0.0, luminance]));
        assert_pixel(
            &picture,
            [56, 32],
            pixel(vec3(1.0, 0.5, 0.0).midpoint(Vec3::splat(luminance))),
        );

        studio.scene.batch_mut(batch)?.material = studio.paint(BLUE)?;
        assert_eq!(count(&studio.shoot()?, BLUE), 28);
        Ok(())
    })
}

#[test]
fn a_model_of_several_parts_is_one_instance() -> TestResult {
    on_every_path(|studio| {
        let (red, green) = (studio.paint(RED)?, studio.paint(GREEN)?);
        let glass = studio.scene.add_material(flat(BLUE).blended(massdraw::Blend::ALPHA))?;
        let part =
            |y: f32| Mesh::quad().transformed(massdraw::glam::Mat4::from_translation(Vec3::Y * y));
        let model = studio.scene.add_parts(&[
            (&part(1.0), red),
            (&part(0.0), glass),
            (&part(-1.0), green),
        ])?;
        let batch = studio.batch(model, &[at(-16.0, 0.0, 0.0, 8.0), at(16.0, 0.0, 0.0, 4.0)])?;
        let picture = studio.shoot()?;
        assert_eq!([RED, GREEN, BLUE].map(|it| count(&picture, it)), [80; 3]);
        assert_pixel(&picture, [16, 24], RED);
        assert_pixel(&picture, [48, 36], GREEN);
        let statistics = studio.measure()?;
        assert_eq!((statistics.visible, statistics.submeshes), (2, 6));
        studio.scene.remove(studio.scene.handle(batch, 0)?)?;
        assert_eq!(covered(&studio.shoot()?), 48);
        Ok(())
    })
}

#[test]
fn a_still_scene_uploads_nothing_and_a_changed_material_one_row() -> TestResult {
    on_every_path(|studio| {
        let materials: Vec<_> = (0..100).map(|_| studio.paint(RED)).collect::<Result<_, _>>()?;
        studio.batch(ModelId::QUAD, &[Dressed { material: materials[50], ..dressed(0.0) }])?;
        studio.measure()?;
        assert_eq!(studio.measure()?.bytes_uploaded, 0);
        studio.scene.set_material(materials[50], flat(GREEN))?;
        assert!((1..200).contains(&studio.measure()?.bytes_uploaded));
        assert_eq!(count(&studio.shoot()?, GREEN), 64);
        studio.scene.set_material(
            materials[50],
            Material::unlit(Vec4::W * 0.5).blended(massdraw::Blend::ALPHA),
        )?;
        assert_eq!(covered(&studio.shoot()?), 0);
        Ok(())
    })
}

fn commands_of(statistics: Statistics) -> [u32; 3] {
    [statistics.draw_calls, statistics.pipeline_binds, statistics.dispatches]
}

#[test]
fn a_thousand_meshes_and_materials_record_the_commands_of_one() -> TestResult {
    by_default(|studio| {
        studio.shapes(&Mesh::quad(), flat(RED), &[dressed(0.0)])?;
        let of_one = commands_of(studio.measure()?);

        studio.clear()?;
        let color = |index: usize| [(index % 250) as u8, (index / 250) as u8, 200, 255];
        let mut kinds = Vec::new();
        for index in 0..1000 {
            let material = studio.paint(color(index))?;
            let model = studio.scene.add_parts(&[(&Mesh::quad(), material)])?;
            studio.batch(
                model,
                &[Scaled {
                    position: vec3((index % 64) as f32 - 31.5, 31.5 - (index / 64) as f32, 1.0),
                    scale: 1.0,
                }],
            )?;
            kinds.push((model, material));
        }
        let mixed: Vec<_> = (0..100_000)
            .map(|it| Dressed {
                model: kinds[it % 1000].0,
                material: kinds[it / 100].1,
                scale: 1.0,
                ..dressed(0.2)
            })
            .collect();
        studio.batch(ModelId::NONE, &mixed)?;
        assert_eq!(commands_of(studio.measure()?), of_one);
        let picture = studio.shoot()?;
        (0..1000).for_each(|index| {
            assert_eq!(picture.texel(index as u32 % 64, index as u32 / 64), color(index))
        });
        Ok(())
    })
}

#[test]
fn a_batch_pays_only_for_the_models_that_it_names() -> TestResult {
    by_default(|studio| {
        let batch = studio
            .quads(flat(RED), &vec![Dressed { model: ModelId::QUAD, ..dressed(500.0) }; 300_000])?;
        // A first frame has no history, and records more.
        studio.measure()?;
        let alone = commands_of(studio.measure()?);
        // With this model, the batch's ids would not fit one pass.
        let large = studio
            .exact(&Mesh::plane(256).transformed(massdraw::glam::Mat4::from_rotation_x(1.0)))?;
        let beside = commands_of(studio.measure()?);
        assert_eq!(beside[1], alone[1]);
        studio.scene.write(batch, 299_999, &[Dressed { model: large, ..dressed(0.0) }])?;
        assert!(commands_of(studio.measure()?)[1] > beside[1]);
        assert_eq!(count(&studio.view.read()?, RED), 8 * 6);
        Ok(())
    })
}

#[test]
fn the_batching_switches_change_the_commands_and_not_the_picture() -> TestResult {
    on_every_path(|studio| {
        studio.camera = Camera::perspective(vec3(2.0, 3.0, 9.0), Vec3::ZERO);
        for (seed, mesh) in [Mesh::cube(), Mesh::sphere(4), Mesh::sphere(24)].iter().enumerate() {
            studio.shapes(
                mesh,
                Material::lit(Vec3::AXES[seed].extend(1.0)),
                &jumble(seed as u64, 10, 6.0, 3.0),
            )?;
        }
        studio.view.settings.lod_error = 0.0;
        let wanted = studio.shoot()?;
        // Instancing, dynamic batching and material grouping; then draw calls and binds.
        for (switches, commands) in [
            ([false, false, true], [30, 1]),
            ([false, true, true], [11, 2]),
            ([true, true, false], [3, 3]),
            ([false, false, false], [30, 3]),
        ] {
            let settings = &mut studio.view.settings;
            [settings.instancing, settings.dynamic_batching, settings.material_grouping] = switches;
            assert_alike(&studio.shoot()?, &wanted, 3, 0.005);
            assert_eq!(commands_of(studio.measure()?)[..2], commands, "{switches:?}");
        }
        Ok(())
    })
}
