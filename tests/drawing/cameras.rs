//! Cameras, Unity's conventions, and the size and sampling of views.

use massdraw::glam::camera::rh::proj;
use massdraw::glam::{Mat4, Quat, Vec3, Vec4, vec2, vec3};
use massdraw::{
    Camera, DepthRange, Image, Material, Mesh, Projection, Samples, TextureOptions, Transform,
    View, unity,
};

use crate::common::{TestResult, message};
use crate::picture::*;
use crate::studio::*;

#[test]
fn a_perspective_camera_halves_what_is_twice_as_far() -> TestResult {
    on_every_path(|studio| {
        let projection =
            Projection::Perspective { vertical_fov: 90f32.to_radians(), near: 0.1, far: 100.0 };
        studio.camera = Camera::looking(Vec3::ZERO, Vec3::NEG_Z, projection);
        studio.view.resize([128, 64])?;
        studio.quads(flat(RED), &[at(-16.0, 0.0, -32.0, 16.0), at(0.0, 0.0, -101.0, 16.0)])?;
        studio.quads(flat(GREEN), &[at(32.0, 0.0, -64.0, 16.0)])?;
        let picture = studio.shoot()?;
        assert_eq!((count(&picture, RED), count(&picture, GREEN)), (256, 64));
        assert_pixel(&picture, [48, 32], RED);
        assert_pixel(&picture, [80, 32], GREEN);
        Ok(())
    })
}

#[test]
fn own_matrices_work_with_each_depth_range() -> TestResult {
    on_every_path(|studio| {
        studio.shapes(&Mesh::cube(), Material::default(), &jumble(5, 200, 6.0, 2.0))?;
        studio.camera = Camera::perspective(vec3(1.0, 2.0, 8.0), Vec3::ZERO);
        let (wanted, view, fov) = (studio.shoot()?, studio.camera.view, 60f32.to_radians());
        for (projection, depth) in [
            (proj::directx::perspective(fov, 1.0, 0.1, 100.0), DepthRange::ZeroToOne),
            (proj::directx::perspective_infinite_reverse(fov, 1.0, 0.1), DepthRange::OneToZero),
            (proj::opengl::perspective(fov, 1.0, 0.1, 100.0), DepthRange::MinusOneToOne),
        ] {
            studio.camera = Camera::from_matrices(view, projection, depth);
            assert_alike(&studio.shoot()?, &wanted, 1, 0.002);
        }
        // A mirror shows outsides too.
        studio.camera.view = Mat4::from_scale(vec3(-1.0, 1.0, 1.0)) * view;
        let mirrored = Image::from_fn(wanted.size(), |x, y| wanted.texel(EDGE - 1 - x, y));
        assert_alike(&studio.shoot()?, &mirrored, 1, 0.005);

        studio.camera.projection =
            Projection::Perspective { vertical_fov: fov, near: 0.0, far: 10.0 };
        assert!(message(studio.shoot()).contains("near plane"));
        Ok(())
    })
}

#[test]
fn a_unity_scene_comes_out_unmirrored() -> TestResult {
    on_every_path(|studio| {
        // Unity's quad faces -z, with clockwise corners and v up. Its camera looks along +z.
        let corners = [
            vec3(-0.5, -0.5, 0.0),
            vec3(-0.5, 0.5, 0.0),
            vec3(0.5, 0.5, 0.0),
            vec3(0.5, -0.5, 0.0),
        ];
        let quad = Mesh::new(&corners, &[0, 1, 2, 0, 2, 3])
            .with_uvs(&corners.map(|it| it.truncate() + vec2(0.5, 0.5)));
        let world_to_camera =
            Mat4::from_scale(vec3(1.0, 1.0, -1.0)) * Mat4::from_translation(Vec3::Z * 10.0);
        studio.camera = unity::camera(
            world_to_camera,
            proj::opengl::orthographic(-32.0, 32.0, -32.0, 32.0, 0.3, 100.0),
        );
        let image =
            Image::from_fn([2, 2], |x, y| [[RED, GREEN], [BLUE, WHITE]][y as usize][x as usize]);
        let texture = studio
            .scene
            .add_texture(&image, TextureOptions { nearest: true, ..TextureOptions::default() })?;
        let material = Material { texture, ..flat(WHITE) };

        // Turning 60 degrees around y brings the right edge nearer, in front of this wall.
        let (position, turn, scale) = (
            vec3(10.0, 10.0, 5.0),
            Quat::from_rotation_y(60f32.to_radians()),
            vec3(16.0, 16.0, 1.0),
        );
        studio.shapes(
            &unity::mesh(&quad),
            flat([9, 9, 9, 255]),
            &[Transform::new(unity::vector(Vec3::Z * 5.0), Quat::IDENTITY, Vec3::splat(64.0))],
        )?;
        let converted = Transform::new(unity::vector(position), unity::rotation(turn), scale);
        assert!(
            matrix_of(&converted).abs_diff_eq(
                unity::matrix(matrix_of(&Transform::new(position, turn, scale))),
                1e-5
            )
        );
        let batch = studio.shapes(&unity::mesh(&quad), material.clone(), &[converted])?;
        let picture = studio.shoot()?;
        assert_eq!([RED, GREEN, BLUE, WHITE].map(|it| count(&picture, it)), [0, 32, 0, 32]);
        assert_pixel(&picture, [44, 18], GREEN);

        studio.scene.remove_batch(batch)?;
        let batch = studio.shapes(
            &unity::mesh(&quad),
            material,
            &[Transform::new(position, turn, scale)],
        )?;
        let settings = studio.scene.batch_mut(batch)?;
        (settings.mesh_transform, settings.world_transform) = (unity::MIRROR, unity::MIRROR);
        assert_same(&studio.shoot()?, &picture);
        Ok(())
    })
}

#[test]
fn a_view_follows_its_size() -> TestResult {
    on_every_path(|studio| {
        studio.quads(flat(RED), &[at(0.0, 500.0, 0.0, 1000.0)])?;
        for [width, height] in [[800, 600], [1, 1], [801, 599], [2, 2050]] {
            studio.view.resize([width, height])?;
            for _ in 0..2 {
                assert_eq!(count(&studio.shoot()?, RED) as u32, width * (height / 2));
            }
        }
        assert!(message(studio.view.resize([0, 0])).contains("skip the frame"));
        Ok(())
    })
}

#[test]
fn samples_and_render_scale_give_each_pixel_its_coverage() -> TestResult {
    on_every_path(|studio| {
        // The first covers half of column 40; the second is a quarter of a pixel wide, off centre.
        let sliver = Transform::new(vec3(20.125, 0.0, 0.0), Quat::IDENTITY, vec3(0.25, 16.0, 1.0));
        studio.quads(flat(WHITE), &[at(0.5, 0.0, 0.0, 16.0), sliver])?;
        for (samples, render_scale) in
            [(Samples::Four, 1.0), (Samples::Eight, 1.0), (Samples::One, 4.0), (Samples::Two, 2.0)]
        {
            (studio.view.settings.samples, studio.view.settings.render_scale) =
                (samples, render_scale);
            let picture = studio.shoot()?;
            for (x, coverage) in [(32, 1.0), (40, 0.5), (41, 0.0), (52, 0.25)] {
                assert_pixel(&picture, [x, 32], pixel([coverage; 3]));
            }
        }
        (studio.view.settings.samples, studio.view.settings.render_scale) = (Samples::One, 0.5);
        assert_pixel(&studio.shoot()?, CENTER, WHITE);
        assert_eq!(studio.measure()?.target_size, [32, 32]);
        Ok(())
    })
}

#[test]
fn views_have_layer_masks_and_draw_over_one_another() -> TestResult {
    on_every_path(|studio| {
        studio.quads(flat(RED), &[at(0.0, 0.0, 10.0, 32.0)])?;
        let badge = studio.quads(flat(GREEN), &[at(0.0, 0.0, -10.0, 8.0)])?;
        studio.scene.batch_mut(badge)?.layers = 2;
        (studio.view.settings.layers, studio.view.settings.background) =
            (1, Vec4::new(0.0, 0.0, 1.0, 1.0));
        let mut overlay = View::new(&studio.gpu, [1, 1])?;
        (overlay.settings.layers, overlay.settings.raster) = (2, studio.view.settings.raster);
        for samples in [Samples::One, Samples::Four] {
            overlay.settings.samples = samples;
            let mut commands = studio.gpu.commands()?;
            studio.view.render(&mut commands, &studio.scene, &studio.camera)?;
            overlay.render_over(
                &mut commands,
                &studio.scene,
                &studio.camera,
                studio.view.picture(),
            )?;
            commands.submit()?;
            let picture = studio.view.read()?;
            assert_eq!(
                [GREEN, RED, BLUE].map(|it| count(&picture, it)),
                [64, 1024 - 64, 4096 - 1024]
            );
        }
        Ok(())
    })
}
