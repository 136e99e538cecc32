//! Blending, its order, and its test against both rasterisers' depth.

use massdraw::glam::{Vec3, Vec4, vec3, vec4};
use massdraw::{Blend, BlendFactor, Camera, Facing, Material, Mesh, Scaled};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

fn glass(color: Vec4, blend: Blend) -> Material {
    Material { double_sided: true, ..Material::unlit(color).blended(blend) }
}

#[test]
fn quads_of_several_meshes_and_materials_blend_back_to_front_from_either_side() -> TestResult {
    on_every_path(|studio| {
        let standing = massdraw::glam::Mat4::from_rotation_x(90f32.to_radians());
        // The second plane is too large to be merged.
        for middle in [Mesh::plane(2), Mesh::plane(20)] {
            studio.clear()?;
            studio.quads(
                glass(vec4(1.0, 0.0, 0.0, 0.5), Blend::ALPHA),
                &[at(0.0, 0.0, 10.0, 20.0)],
            )?;
            studio.shapes(
                &middle.transformed(standing),
                glass(vec4(0.0, 0.5, 0.0, 0.5), Blend::PREMULTIPLIED),
                &[at(0.0, 0.0, 0.0, 20.0)],
            )?;
            studio.quads(
                glass(vec4(0.0, 0.0, 1.0, 0.5), Blend::ALPHA),
                &[at(0.0, 0.0, -10.0, 20.0)],
            )?;
            for (eye, wanted) in [(100.0, [0.5, 0.25, 0.125]), (-100.0, [0.125, 0.25, 0.5])] {
                studio.camera = Camera::perspective(Vec3::Z * eye, Vec3::ZERO);
                assert_pixel(&studio.shoot()?, CENTER, pixel(wanted));
                let statistics = studio.measure()?;
                assert_eq!(
                    (statistics.draw_calls, statistics.pipeline_binds, statistics.visible),
                    (1, 1, 3)
                );
            }
        }
        Ok(())
    })
}

#[test]
fn many_layers_match_a_cpu_painter_in_every_frame() -> TestResult {
    on_every_path(|studio| {
        let random = &mut fastrand::Rng::with_seed(8);
        let mut layers = Vec::new();
        for _ in 0..3 {
            for blend in [Blend::ALPHA, Blend::ADDITIVE, Blend::PREMULTIPLIED] {
                let color = (scatter(random, 0.4) + 0.2).extend(0.4);
                // Few depths, so that many are coplanar and the order of adding decides.
                let depths = [0; 3].map(|_| random.i8(-2..3) as f32);
                studio.quads(glass(color, blend), &depths.map(|z| at(0.0, 0.0, z, 20.0)))?;
                layers.extend(depths.map(|z| (z, color, blend)));
            }
        }
        layers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let wanted = layers.iter().fold(Vec3::ZERO, |under, &(_, color, blend)| match blend {
            Blend::ALPHA => under.lerp(color.truncate(), color.w),
            Blend::ADDITIVE => under + color.truncate() * color.w,
            _ => under * (1.0 - color.w) + color.truncate(),
        });
        let first = studio.shoot()?;
        assert_pixel(&first, CENTER, pixel(wanted));
        // With a kernel able to move them, they are sorted anew each frame.
        let moving = studio.quads(glass(Vec4::ONE, Blend::ALPHA), &[Vec3::X * 500.0])?;
        let _bound = studio.scene.instances(moving)?;
        (0..100).try_for_each(|_| studio.shoot().map(|picture| assert_same(&picture, &first)))
    })
}

#[test]
fn a_still_scene_is_not_sorted_again() -> TestResult {
    by_default(|studio| {
        let batch = studio.quads(glass(Vec4::ONE, Blend::ALPHA), &[at(0.0, 0.0, 0.0, 4.0)])?;
        let (dirty, still) = (studio.measure()?, studio.measure()?);
        assert!(still.dispatches < dirty.dispatches && still.visible == 1);
        studio.scene.add(batch, at(10.0, 0.0, 0.0, 2.0))?;
        assert_eq!(covered(&studio.shoot()?), 20);
        studio.scene.set_hidden(studio.scene.handle(batch, 0)?, true)?;
        assert_eq!(covered(&studio.shoot()?), 4);
        Ok(())
    })
}

#[test]
fn what_is_opaque_hides_glass_behind_it_and_shows_through_glass_before_it() -> TestResult {
    on_every_path(|studio| {
        studio.quads(flat(RED), &[at(-16.0, 0.0, 5.0, 8.0), at(16.0, 0.0, -5.0, 8.0)])?;
        studio.quads(glass(vec4(0.0, 0.0, 1.0, 0.25), Blend::ALPHA), &[at(0.0, 0.0, 0.0, 64.0)])?;
        let picture = studio.shoot()?;
        assert_pixel(&picture, [16, 32], RED);
        assert_pixel(&picture, [48, 32], pixel([0.75, 0.0, 0.25]));
        Ok(())
    })
}

#[test]
fn queues_blend_factors_and_depth_writes_override_the_usual_order() -> TestResult {
    on_every_path(|studio| {
        let multiply = Blend { source: BlendFactor::DstColor, destination: BlendFactor::Zero };
        let in_queue = |queue, material| Material { queue: Some(queue), ..material };
        studio.quads(
            in_queue(3001, glass(vec4(0.5, 0.25, 1.0, 1.0), multiply)),
            &[at(-24.0, 0.0, -9.0, 8.0)],
        )?;
        studio.quads(
            glass(Vec4::ONE, Blend::ALPHA),
            &[at(-24.0, 0.0, 0.0, 8.0), at(-8.0, 0.0, 0.0, 8.0)],
        )?;
        // Drawn first, and writing depth, it keeps the white behind it out.
        let shield =
            Material { depth_write: Some(true), ..glass(vec4(0.0, 1.0, 0.0, 0.5), Blend::ALPHA) };
        studio.quads(in_queue(2999, shield), &[at(-8.0, 0.0, 5.0, 8.0)])?;
        // A backdrop lies behind what is opaque, however near it is.
        studio.quads(
            in_queue(1000, Material { depth_write: Some(false), ..flat(BLUE) }),
            &[at(16.0, 0.0, 50.0, 16.0)],
        )?;
        studio.quads(flat(RED), &[at(16.0, 0.0, 0.0, 8.0)])?;
        let picture = studio.shoot()?;
        assert_pixel(&picture, [8, 32], pixel([0.5, 0.25, 1.0]));
        assert_pixel(&picture, [24, 32], pixel([0.0, 0.5, 0.0]));
        assert_eq!((count(&picture, RED), count(&picture, BLUE)), (64, 256 - 64));
        Ok(())
    })
}

#[test]
fn points_keep_their_size_in_pixels_at_any_distance() -> TestResult {
    on_every_path(|studio| {
        studio.camera = Camera::perspective(Vec3::ZERO, Vec3::NEG_Z);
        let random = &mut fastrand::Rng::with_seed(9);
        // One in each cell of a 6x6 grid on screen.
        let points: Vec<_> = (0..36)
            .map(|it| {
                (vec3((it % 6) as f32 - 2.5, (it / 6) as f32 - 2.5, 0.0) * 0.18
                    + scatter(random, 0.02)
                    - Vec3::Z)
                    * 1.4f32.powi(it)
            })
            .collect();
        for material in
            [flat(WHITE), flat(WHITE).blended(Blend::ALPHA), flat(WHITE).blended(Blend::ADDITIVE)]
        {
            let batch = studio.quads(material, &points)?;
            for (pixels, wanted) in [(0.01, 1), (1.0, 1), (3.0, 9), (4.0, 16)] {
                studio.scene.batch_mut(batch)?.facing = Facing::Point(pixels);
                assert_eq!(count(&studio.shoot()?, WHITE), 36 * wanted, "{pixels} pixels");
            }
            studio.scene.remove_batch(batch)?;
        }
        Ok(())
    })
}

#[test]
fn additive_points_add_up_saturate_and_are_depth_tested() -> TestResult {
    on_every_path(|studio| {
        let point = |x: f32| Scaled { position: vec3(x + 0.5, -0.5, 0.0), scale: 1.0 };
        let points =
            [vec![point(-20.0); 3], vec![point(0.0); 50_000], vec![point(20.0); 3]].concat();
        let batch = studio
            .quads(Material::unlit(vec4(0.2, 0.1, 0.0, 0.5)).blended(Blend::ADDITIVE), &points)?;
        studio.scene.batch_mut(batch)?.facing = Facing::Point(1.0);
        studio.quads(flat(BLUE), &[at(20.0, 0.0, 1.0, 4.0), at(-20.0, 0.0, -1.0, 4.0)])?;
        let picture = studio.shoot()?;
        assert_pixel(&picture, [12, 32], pixel([0.3, 0.15, 1.0]));
        assert_pixel(&picture, [32, 32], pixel([1.0, 1.0, 0.0]));
        assert_pixel(&picture, [52, 32], BLUE);
        let statistics = studio.measure()?;
        assert_eq!(
            statistics.by_compute > 50_000,
            studio.view.settings.raster == massdraw::Raster::Compute
        );
        Ok(())
    })
}

#[test]
fn additive_points_lie_behind_what_is_blended_before_them() -> TestResult {
    by_default(|studio| {
        let points = studio.quads(flat(RED).blended(Blend::ADDITIVE), &[Vec3::ZERO])?;
        studio.scene.batch_mut(points)?.facing = Facing::Point(4.0);
        studio.quads(flat(BLUE).blended(Blend::ALPHA), &[at(0.0, 0.0, 10.0, 30.0)])?;
        let mut found = Vec::new();
        for raster in [massdraw::Raster::Hardware, massdraw::Raster::Auto] {
            studio.view.settings.raster = raster;
            found.push(studio.shoot()?.texel(32, 32));
        }
        assert_eq!(found, [BLUE; 2]);
        Ok(())
    })
}

#[test]
fn the_later_queue_wins_between_coplanar_opaque_quads() -> TestResult {
    by_default(|studio| {
        studio.quads(Material { queue: Some(2001), ..flat(RED) }, &[at(0.0, 0.0, 0.0, 8.0)])?;
        studio.quads(flat(BLUE), &[at(0.0, 0.0, 0.0, 8.0)])?;
        let batched = studio.shoot()?.texel(32, 32);
        studio.view.settings.instancing = false;
        assert_eq!([batched, studio.shoot()?.texel(32, 32)], [RED; 2]);
        Ok(())
    })
}

#[test]
fn the_largest_additive_point_is_whole() -> TestResult {
    by_default(|studio| {
        studio.view.resize([140, 140])?;
        let points = studio.quads(flat(RED).blended(Blend::ADDITIVE), &[Vec3::ZERO])?;
        studio.scene.batch_mut(points)?.facing = Facing::Point(256.0);
        assert_eq!(count(&studio.shoot()?, RED), 128 * 128);
        Ok(())
    })
}
