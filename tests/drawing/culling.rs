//! Culling changes the speed and the statistics, and never the picture.

use massdraw::glam::{Quat, Vec3, vec3};
use massdraw::{
    Blend, Camera, DebugView, Facing, Material, Mesh, Raster, Scaled, Statistics, Transform, View,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// A second view of the studio's scene, which culls nothing.
struct Reference(View);

impl Reference {
    fn new(studio: &Studio) -> TestResult<Self> {
        Ok(Self(View::new(&studio.gpu, [1, 1])?))
    }

    /// Draws a frame in both views, checks that they agree, and returns the culling one's statistics.
    #[track_caller]
    fn check(&mut self, studio: &mut Studio) -> TestResult<Statistics> {
        let statistics = studio.measure()?;
        self.0.settings = studio.view.settings;
        self.0.settings.culling = false;
        self.0.resize(studio.view.size())?;
        let mut commands = studio.gpu.commands()?;
        self.0.render(&mut commands, &studio.scene, &studio.camera)?;
        commands.submit()?;
        assert_same(&studio.view.read()?, &self.0.read()?);
        assert_eq!(accounted_for(&statistics), statistics.instances, "{statistics:?}");
        Ok(statistics)
    }
}

fn accounted_for(it: &Statistics) -> u64 {
    let in_clusters = it.culled_in_clusters_outside + it.culled_in_clusters_occluded;
    it.visible
        + it.culled_outside
        + it.culled_by_distance
        + it.culled_too_small
        + it.culled_occluded
        + in_clusters
}

#[test]
fn culling_changes_no_pixel_of_random_moving_scenes() -> TestResult {
    on_every_path(|studio| {
        let random = &mut fastrand::Rng::with_seed(12 + studio.storage as u64);
        let mut reference = Reference::new(studio)?;
        studio.shapes(&Mesh::cube(), Material::default(), &jumble(13, 5000, 60.0, 2.0))?;
        let boards = studio.quads(flat(BLUE), &jumble(14, 4100, 60.0, 1.0))?;
        studio.scene.batch_mut(boards)?.facing = Facing::Camera;
        studio.quads(flat([255, 0, 0, 128]).blended(Blend::ALPHA), &jumble(15, 50, 40.0, 5.0))?;
        let movers = studio.shapes(&Mesh::sphere(8), flat(GREEN), &jumble(16, 30, 30.0, 25.0))?;
        let (mut eye, mut occluded) = (Vec3::Z * 30.0, 0);
        for frame in 0..24 {
            if frame % 8 == 0 {
                studio.view.resize([random.u32(30..200), random.u32(30..150)])?;
            }
            if frame == 16 {
                (studio.view.settings.raster, studio.view.settings.compute_edge) =
                    (Raster::Auto, 6.0);
            }
            // Mostly small steps, and now and then a jump.
            eye = if frame % 5 == 4 { scatter(random, 70.0) } else { eye + scatter(random, 2.0) };
            studio.camera = if frame % 7 == 6 {
                Camera::orthographic(eye, Vec3::ZERO, 30.0)
            } else {
                Camera::perspective(eye, Vec3::ZERO)
            };
            studio.scene.write(
                movers,
                random.usize(..25),
                &jumble(random.u64(..), 5, 30.0, 25.0),
            )?;
            occluded += reference.check(studio)?.culled_occluded;
        }
        assert!(occluded > 10_000, "only {occluded} were occluded");
        Ok(())
    })
}

#[test]
fn a_gap_of_one_pixel_a_removed_wall_and_a_camera_inside_are_all_seen_through() -> TestResult {
    on_every_path(|studio| {
        studio.view.resize([1023, 577])?;
        studio.camera = Camera::orthographic(Vec3::Z * 100.0, Vec3::ZERO, 577.0);
        let mut reference = Reference::new(studio)?;
        let wall = studio.quads(
            flat(WHITE),
            &[Transform::new(Vec3::NEG_X * 0.5, Quat::IDENTITY, vec3(1022.0, 600.0, 1.0))],
        )?;
        let behind = studio
            .quads(flat(RED), &[at(0.0, 0.0, -10.0, 50.0), at(-2000.0, 0.0, -10.0, 400.0)])?;
        reference.check(studio)?;
        assert_eq!(reference.check(studio)?.culled_occluded, 1);

        studio.scene.write(behind, 1, &[at(400.0, 0.5, -10.0, 400.0)])?;
        reference.check(studio)?;
        assert_eq!(count(&studio.view.read()?, RED), 400);
        studio.scene.remove_batch(wall)?;
        assert_eq!(reference.check(studio)?.visible, 2);

        studio.shapes(
            &Mesh::sphere(8),
            Material { double_sided: true, ..Material::default() },
            &[at(0.0, 0.0, 0.0, 30.0)],
        )?;
        studio.camera = Camera::perspective(vec3(1.0, 2.0, 3.0), Vec3::NEG_Z);
        for _ in 0..2 {
            reference.check(studio)?;
            assert_eq!(count(&studio.view.read()?, BLACK), 0);
        }
        Ok(())
    })
}

#[test]
fn still_instances_in_shuffled_order_are_culled_by_clusters() -> TestResult {
    on_every_path(|studio| {
        let mut grid: Vec<_> = (0..90_000)
            .map(|it| Scaled {
                position: vec3((it % 300) as f32, (it / 300) as f32, 0.0) * 4.0,
                scale: 2.0,
            })
            .collect();
        fastrand::Rng::with_seed(17).shuffle(&mut grid);
        studio.quads(flat(RED), &grid)?;
        studio.camera =
            Camera::orthographic(vec3(602.0, 602.0, 50.0), vec3(602.0, 602.0, 0.0), 256.0);
        studio.view.resize([256, 256])?;
        let mut reference = Reference::new(studio)?;
        let statistics = reference.check(studio)?;
        assert_eq!(statistics.visible, 64 * 64);
        assert!(statistics.culled_in_clusters_outside > 75_000, "{statistics:?}");

        studio.quads(flat(WHITE), &[at(602.0, 602.0, 10.0, 300.0)])?;
        let statistics =
            [0; 3].map(|_| reference.check(studio)).into_iter().last().expect("three")?;
        assert!(
            statistics.visible == 1 && statistics.culled_in_clusters_occluded > 3000,
            "{statistics:?}"
        );
        Ok(())
    })
}

#[test]
fn each_test_counts_what_it_culls() -> TestResult {
    on_every_path(|studio| {
        let between_pixels = at(10.0, 10.0, 0.0, 0.5);
        studio.quads(
            flat(RED),
            &[
                at(0.0, 0.0, 0.0, 16.0),
                at(0.0, 0.0, -5.0, 4.0),
                at(90.0, 0.0, 0.0, 4.0),
                between_pixels,
            ],
        )?;
        let far = studio.shapes(
            &Mesh::cube(),
            flat(GREEN),
            &[at(20.0, 0.0, 0.0, 4.0), at(-20.0, 0.0, -50.0, 4.0)],
        )?;
        studio.scene.set_draw_distance(studio.scene.batch(far)?.model, 120.0)?;
        studio.measure()?;
        let it = studio.measure()?;
        assert_eq!(
            [
                it.visible,
                it.culled_occluded,
                it.culled_outside,
                it.culled_too_small,
                it.culled_by_distance
            ],
            [2, 1, 1, 1, 1]
        );
        assert_eq!([it.triangles, it.vertices, it.submeshes], [14, 28, 2]);
        studio.view.settings.occlusion_culling = false;
        assert_eq!(studio.measure()?.visible, 3);
        Ok(())
    })
}

#[test]
fn occlusion_culling_rests_while_nothing_is_hidden_and_comes_back() -> TestResult {
    by_default(|studio| {
        let batch =
            studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 16.0), at(20.0, 0.0, -5.0, 4.0)])?;
        let settle = |studio: &mut Studio| {
            [0; 20].map(|_| studio.measure()).into_iter().last().expect("twenty")
        };
        let (awake, resting) = (studio.measure()?, settle(studio)?);
        assert!(resting.dispatches < awake.dispatches);
        studio.scene.write(batch, 1, &[at(0.0, 0.0, -5.0, 4.0)])?;
        assert_eq!(settle(studio)?.culled_occluded, 1);
        Ok(())
    })
}

#[test]
fn debug_views_show_overdraw_the_rasteriser_and_frozen_culling() -> TestResult {
    on_every_path(|studio| {
        studio.view.settings.occlusion_culling = false;
        studio.quads(
            flat(WHITE),
            &[at(0.0, 0.0, 0.0, 16.0), at(0.0, 0.0, -5.0, 4.0), at(50.0, 0.0, 0.0, 4.0)],
        )?;
        studio.view.settings.debug = Some(DebugView::Overdraw);
        let (picture, blue) = (studio.shoot()?, pixel([0.0, 0.05, 1.0]));
        assert_eq!([blue, pixel([0.0, 0.8, 0.8])].map(|it| count(&picture, it)), [240, 16]);

        studio.view.settings.debug = Some(DebugView::Rasteriser);
        let by_hardware = studio.view.settings.raster == Raster::Hardware;
        assert_pixel(
            &studio.shoot()?,
            CENTER,
            if by_hardware { blue } else { pixel([1.0, 0.3, 0.0]) },
        );

        studio.view.settings.debug = Some(DebugView::FrozenCulling);
        studio.camera = Camera::orthographic(vec3(25.0, 0.0, 100.0), Vec3::X * 25.0, 128.0);
        for _ in 0..2 {
            assert_eq!((studio.measure()?.visible, covered(&studio.view.read()?)), (1, 64));
        }
        Ok(())
    })
}

#[test]
fn clusters_of_tiny_instances_stay_hidden_while_the_camera_moves() -> TestResult {
    by_default(|studio| {
        let random = &mut fastrand::Rng::with_seed(31);
        let dust: Vec<_> =
            (0..120_000).map(|_| scatter(random, 1.0) * vec3(20.0, 20.0, 100.0)).collect();
        studio.shapes(&Mesh::cube(), Material::default(), &dust)?;
        studio.view.resize([16, 16])?;
        let (mut reference, mut hidden) = (Reference::new(studio)?, 0);
        for frame in 0..5 {
            // A cube is two thirds of a pixel wide, and moves by half a pixel.
            let aside = Vec3::X * 0.7 * frame as f32;
            studio.camera = Camera::orthographic(aside + Vec3::Z * 100.0, aside, 24.0);
            hidden = reference.check(studio)?.culled_in_clusters_occluded;
        }
        assert!(hidden > 40_000, "only {hidden} were hidden");
        Ok(())
    })
}

#[test]
fn past_the_range_of_ids_a_late_instance_hides_an_early_one() -> TestResult {
    on_every_path(|studio| {
        let standing = massdraw::glam::Mat4::from_rotation_x(90f32.to_radians());
        let model = studio.exact(&Mesh::plane(128).transformed(standing))?;
        let mut instances = vec![Scaled { position: Vec3::X * 1000.0, scale: 1.0 }; 1_100_000];
        instances[0] = Scaled { position: Vec3::NEG_Z, scale: 8.0 };
        instances[1_099_999] = Scaled { position: Vec3::Z, scale: 50.0 };
        studio.batch(model, &instances)?;
        studio.measure()?;
        let statistics = studio.measure()?;
        assert_eq!((statistics.visible, accounted_for(&statistics)), (1, 1_100_000));
        assert_eq!(count(&studio.view.read()?, WHITE), 50 * 50);
        Ok(())
    })
}
