//! The two rasterisers, against geometry and against each other.

use massdraw::glam::{Mat4, Quat, Vec3, Vec4, vec3, vec4};
use massdraw::{
    Camera, Image, Material, Mesh, ModelId, Projection, Raster, Storage, TextureOptions, Transform,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// The share of pixels in which the rasterisers may differ.
const SHARE: f64 = 0.005;

#[test]
fn a_quad_covers_the_pixels_whose_centres_it_holds_with_y_up() -> TestResult {
    on_every_path(|studio| {
        // Its edges pass through pixel centres, so the top-left rule decides.
        studio.quads(flat(RED), &[at(10.5, 20.5, 0.0, 8.0)])?;
        let inside = |x, y| (38..46).contains(&x) && (7..15).contains(&y);
        assert_same(
            &studio.shoot()?,
            &Image::from_fn([EDGE; 2], |x, y| if inside(x, y) { RED } else { BLACK }),
        );
        let statistics = studio.measure()?;
        let by_compute = u64::from(studio.view.settings.raster == Raster::Compute);
        assert_eq!((statistics.by_compute, statistics.by_hardware), (by_compute, 1 - by_compute));
        assert_eq!((statistics.visible, statistics.triangles, statistics.vertices), (1, 2, 4));
        Ok(())
    })
}

/// Lit, textured, vertex-coloured shapes of all sizes, some across the near plane.
fn busy_scene(studio: &mut Studio) -> TestResult {
    let checks =
        Image::from_fn(
            [64, 64],
            |x, y| if (x / 8 + y / 8) % 2 == 0 { WHITE } else { [200, 60, 30, 255] },
        );
    let texture = studio.scene.add_texture(&checks, TextureOptions::default())?;
    let sphere = Mesh::sphere(10);
    let colors: Vec<_> =
        sphere.normals.iter().map(|normal| (0.6 + 0.4 * *normal).extend(1.0)).collect();
    studio.shapes(
        &sphere.with_colors(&colors),
        Material { texture, ..Material::default() },
        &jumble(1, 300, 30.0, 6.0),
    )?;
    studio.shapes(
        &Mesh::cube(),
        Material::lit(vec4(0.2, 0.7, 0.9, 1.0)),
        &jumble(2, 3000, 40.0, 2.0),
    )?;
    studio.view.resize([317, 203])?;
    studio.camera = Camera::perspective(vec3(3.0, 4.0, 17.0), Vec3::ZERO);
    Ok(())
}

#[test]
fn every_path_draws_the_same_busy_scene() -> TestResult {
    by_default(|studio| {
        busy_scene(studio)?;
        studio.view.settings.compute_edge = 8.0;
        let mixed = studio.shoot()?;
        let statistics = studio.measure()?;
        assert!(statistics.by_hardware > 20 && statistics.by_compute > 20, "{statistics:?}");
        assert!(covered(&mixed) > 20_000);
        assert_same(&mixed, &studio.shoot()?);

        studio.view.settings.culling = false;
        assert_same(&mixed, &studio.shoot()?);
        assert_eq!(studio.measure()?.visible, 3300);
        studio.view.settings.culling = true;

        studio.clear()?;
        studio.storage = Storage::Texture;
        busy_scene(studio)?;
        assert_same(&mixed, &studio.shoot()?);
        let [hardware, compute] = studio.shoot_both()?;
        assert_alike(&hardware, &compute, 0, SHARE);
        assert_alike(&hardware, &mixed, 0, SHARE);
        Ok(())
    })
}

#[test]
fn a_floor_of_tiles_has_no_cracks_between_triangles_instances_or_rasterisers() -> TestResult {
    by_default(|studio| {
        let tiles: Vec<_> = (0..160 * 160)
            .map(|it| vec3((it % 160 - 80) as f32, 0.0, (it / 160 - 80) as f32))
            .collect();
        studio.shapes(&Mesh::plane(2), flat(WHITE), &tiles)?;
        studio.view.resize([301, 199])?;
        studio.view.settings.compute_edge = 12.0;
        for (turn, raster) in
            [Raster::Auto, Raster::Auto, Raster::Hardware, Raster::Compute].into_iter().enumerate()
        {
            studio.view.settings.raster = raster;
            studio.camera = Camera::perspective(
                Quat::from_rotation_y(0.4 + turn as f32) * vec3(0.0, 7.3, 7.1),
                Vec3::ZERO,
            );
            assert_eq!(count(&studio.shoot()?, BLACK), 0, "{raster:?}");
            let statistics = studio.measure()?;
            assert!(
                raster != Raster::Auto || statistics.by_hardware.min(statistics.by_compute) > 0
            );
        }
        Ok(())
    })
}

#[test]
fn forced_compute_matches_hardware_on_extreme_triangles() -> TestResult {
    in_either_store(|studio| {
        studio.view.resize([700, 500])?;
        studio.camera = Camera::orthographic(Vec3::Z, Vec3::ZERO, 500.0);
        let fills_the_screen =
            [vec3(-1500.0, -300.0, 0.0), vec3(1500.0, -300.0, 0.0), vec3(0.0, 1500.0, 0.0)];
        let reaches_far_off =
            [vec3(-100.3, -100.2, 0.0), vec3(1e6, 2e5, 0.0), vec3(-100.4, 50.1, 0.0)];
        for (corners, by_compute) in [(fills_the_screen, 1), (reaches_far_off, 0)] {
            let batch =
                studio.shapes(&Mesh::new(&corners, &[0, 1, 2]), flat(WHITE), &[Vec3::ZERO])?;
            let [hardware, compute] = studio.shoot_both()?;
            assert!(covered(&hardware) > 50_000);
            assert_same(&hardware, &compute);
            assert_eq!(studio.measure()?.by_compute, by_compute);
            studio.scene.remove_batch(batch)?;
        }
        Ok(())
    })
}

#[test]
fn a_million_triangles_four_pixels_wide_cover_sixteen_pixels() -> TestResult {
    in_either_store(|studio| {
        let mesh = Mesh::plane(708).transformed(Mat4::from_rotation_x(90f32.to_radians()));
        let model = studio.exact(&mesh)?;
        studio.batch(model, &[at(0.1, 0.2, 0.0, 4.0)])?;
        let [hardware, compute] = studio.shoot_both()?;
        assert_eq!(count(&compute, WHITE), 16);
        assert_same(&hardware, &compute);
        assert!(studio.measure()?.triangles > 1_000_000);
        Ok(())
    })
}

#[test]
fn the_near_and_far_planes_clip() -> TestResult {
    on_every_path(|studio| {
        let projection = Projection::Orthographic { height: 64.0, near: 90.0, far: 110.0 };
        studio.camera = Camera::looking(Vec3::Z * 100.0, Vec3::ZERO, projection);
        // Each rises one unit in z per unit in x. The lower reaches the far plane only.
        let slope = |y, z| {
            Transform::new(
                vec3(0.0, y, z),
                Quat::from_rotation_y(-45f32.to_radians()),
                vec3(30.0 * 2f32.sqrt(), 10.0, 1.0),
            )
        };
        studio.quads(flat(WHITE), &[slope(10.0, 0.0), slope(-10.0, -10.0)])?;
        assert_eq!(count(&studio.shoot()?, WHITE), 20 * 10 + 15 * 10);
        Ok(())
    })
}

#[test]
fn the_later_of_coplanar_instances_wins_in_every_frame() -> TestResult {
    on_every_path(|studio| {
        for (color, size) in [(RED, 60.0), (GREEN, 40.0), (BLUE, 8.0)] {
            studio.quads(flat(color), &[at(0.0, 0.0, 0.0, size)])?;
        }
        for frame in 0..100 {
            // Half of the frames split the quads between the rasterisers.
            if frame == 50 {
                (studio.view.settings.raster, studio.view.settings.compute_edge) =
                    (Raster::Auto, 16.0);
            }
            let picture = studio.shoot()?;
            assert_eq!([RED, GREEN, BLUE].map(|it| count(&picture, it)), [2000, 1536, 64]);
        }
        Ok(())
    })
}

#[test]
fn coplanar_instances_in_different_occlusion_phases_have_the_same_winner() -> TestResult {
    on_every_path(|studio| {
        let [red, green] = [RED, GREEN].map(|it| studio.quads(flat(it), &[at(0.0, 0.0, 0.0, 8.0)]));
        // What showed in the last frame is drawn early, and what comes back is drawn late. A new
        // view keeps occlusion culling from resting.
        for batch in [green?, red?] {
            let (handle, settings) = (studio.scene.handle(batch, 0)?, studio.view.settings);
            studio.view = massdraw::View::new(&studio.gpu, [EDGE; 2])?;
            studio.view.settings = settings;
            studio.scene.set_hidden(handle, true)?;
            studio.measure()?;
            studio.scene.set_hidden(handle, false)?;
            assert_eq!(count(&studio.shoot()?, GREEN), 64);
        }
        Ok(())
    })
}

#[test]
fn the_nearest_of_sixteen_million_instances_in_one_pixel_wins() -> TestResult {
    by_default(crowd_one_pixel)
}

#[test]
#[ignore = "takes minutes"]
fn the_nearest_of_sixteen_million_instances_wins_on_every_path() -> TestResult {
    on_every_path(crowd_one_pixel)
}

fn crowd_one_pixel(studio: &mut Studio) -> TestResult {
    // 192 MB, which is more than one binding holds on some devices.
    const COUNT: usize = 16_000_000;
    const NEAREST: usize = 9_876_543;
    let triangle =
        Mesh::new(&[vec3(0.1, 0.1, 0.0), vec3(1.2, 0.1, 0.0), vec3(0.1, 1.2, 0.0)], &[0, 1, 2]);
    let white = studio.paint(WHITE)?;
    let model = studio.scene.add_parts(&[(&triangle, white)])?;
    let depth = |index| if index == NEAREST { 2.0 } else { -((index % 1000) as f32) };
    let batch = studio
        .scene
        .add_batch_with(studio.storage, model, COUNT, |index| Vec3::Z * depth(index))?;
    let _keeps_it_out_of_clusters = studio.scene.instances(batch)?;
    // This quad lies between the nearest and all the rest.
    studio.quads(flat(RED), &[at(0.0, 0.0, 1.0, 4.0)])?;
    let picture = studio.shoot()?;
    assert_eq!((count(&picture, WHITE), count(&picture, RED)), (1, 15));
    Ok(())
}

#[test]
fn instances_times_triangles_may_pass_the_range_of_ids() -> TestResult {
    on_every_path(|studio| {
        // 300,000 instances of 131,072 triangles need more than 2^35 ids. Three are in view.
        let mesh = Mesh::plane(256).transformed(Mat4::from_rotation_x(90f32.to_radians()));
        let mut instances = vec![at(1000.0, 0.0, 0.0, 1.0); 300_000];
        instances[0] = at(-20.0, 0.0, 2.0, 16.0);
        instances[299_998] = at(20.0, 0.0, 0.0, 16.0);
        instances[299_999] = at(-12.0, 0.0, 0.0, 16.0);
        studio.quads(flat(RED), &[at(20.0, 0.0, 0.0, 4.0), at(-20.0, 0.0, 3.0, 4.0)])?;
        let model = studio.exact(&mesh)?;
        studio.batch(model, &instances)?;
        for _ in 0..2 {
            let picture = studio.shoot()?;
            assert_eq!((count(&picture, WHITE), count(&picture, RED)), (16 * 40 - 16, 16));
        }
        Ok(())
    })
}

#[test]
fn nothing_to_draw_gives_the_background() -> TestResult {
    on_every_path(|studio| {
        studio.view.settings.background = Vec4::new(0.0, 0.0, 1.0, 1.0);
        let check = |studio: &mut Studio| -> TestResult {
            assert_eq!(count(&studio.shoot()?, BLUE), (EDGE * EDGE) as usize);
            assert_eq!(studio.measure()?.visible, 0);
            Ok(())
        };
        check(studio)?;
        studio.batch::<Vec3>(ModelId::QUAD, &[])?;
        check(studio)?;
        studio.shapes(&Mesh::default(), flat(RED), &[Vec3::ZERO])?;
        check(studio)?;
        studio.quads(flat(RED), &[at(500.0, 0.0, 0.0, 4.0), at(0.0, 0.0, 200.0, 4.0)])?;
        check(studio)
    })
}

#[test]
fn instances_of_no_size_or_not_finite_do_not_disturb_a_good_one() -> TestResult {
    on_every_path(|studio| {
        studio.camera = Camera::perspective(vec3(2.0, 2.0, 3.0), Vec3::ZERO);
        let good = at(0.0, 0.0, 0.0, 1.0);
        let batch = studio.shapes(&Mesh::cube(), Material::default(), &[good])?;
        let alone = studio.shoot()?;
        let spun = Transform { rotation: [f32::NAN; 4], ..good };
        let bad = [
            at(1.0, 1.0, 1.0, 0.0),
            at(f32::NAN, 0.0, 0.0, 1.0),
            at(0.0, 0.0, 0.0, f32::INFINITY),
            spun,
        ];
        studio.scene.extend(batch, &bad)?;
        for culling in [true, false] {
            studio.view.settings.culling = culling;
            assert_same(&alone, &studio.shoot()?);
            assert_eq!(studio.measure()?.visible, 1);
        }
        Ok(())
    })
}
