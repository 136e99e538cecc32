//! Instance layouts, batch transforms, mirroring and normals.

use massdraw::glam::{DVec3, Mat4, Quat, Vec3, vec3};
use massdraw::{
    Affine, Camera, Image, Instance, Light, Material, Mesh, Piece, Pose, Scaled, Transform,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// A shape with no symmetry, so that any wrong turn or mirror shows.
fn lopsided() -> Mesh {
    Mesh::sphere(6).transformed(Mat4::from_cols_array_2d(&[
        [2.0, 0.3, 0.0, 0.0],
        [0.0, 1.0, 0.4, 0.0],
        [0.5, 0.0, 0.6, 0.0],
        [0.6, 0.3, 0.1, 1.0],
    ]))
}

fn in_perspective(studio: &mut Studio) -> TestResult {
    studio.camera = Camera::perspective(vec3(2.0, 3.0, 7.0), Vec3::ZERO);
    Ok(studio.view.resize([128, 96])?)
}

/// Draws `mesh` moved by `matrix` on the CPU, alone.
fn expected(studio: &mut Studio, mesh: &Mesh, matrix: Mat4) -> TestResult<Image> {
    let batch = studio.shapes(&mesh.transformed(matrix), Material::default(), &[Vec3::ZERO])?;
    let picture = studio.shoot()?;
    assert!(covered(&picture) > 50);
    studio.scene.remove_batch(batch)?;
    Ok(picture)
}

fn check<T: Instance>(studio: &mut Studio, instance: T, matrix: Mat4) -> TestResult {
    let wanted = expected(studio, &lopsided(), matrix)?;
    let batch = studio.shapes(&lopsided(), Material::default(), &[instance])?;
    assert_alike(&studio.shoot()?, &wanted, 2, 0.001);
    Ok(studio.scene.remove_batch(batch)?)
}

#[test]
fn each_layout_moves_a_mesh_as_its_matrix_does() -> TestResult {
    on_every_path(|studio| {
        in_perspective(studio)?;
        let (position, turn, scale) = (
            vec3(-1.0, 0.5, 0.7),
            Quat::from_euler(Default::default(), 0.4, 1.1, -0.7),
            vec3(1.5, -2.0, 0.8),
        );
        let matrix = |turn, scale| Mat4::from_scale_rotation_translation(scale, turn, position);
        check(studio, position, matrix(Quat::IDENTITY, Vec3::ONE))?;
        check(studio, Scaled { position, scale: 1.7 }, matrix(Quat::IDENTITY, Vec3::splat(1.7)))?;
        check(studio, Pose::new(position, turn * 3.0, 1.7), matrix(turn, Vec3::splat(1.7)))?;
        check(studio, Transform::new(position, turn, scale), matrix(turn, scale))?;
        let sheared = Mat4::from_scale(vec3(1.0, 1.8, 0.5)) * matrix(turn, scale);
        check(studio, Affine::from(sheared), sheared)
    })
}

#[test]
fn the_mesh_transform_comes_before_the_instance_and_the_world_transform_after() -> TestResult {
    on_every_path(|studio| {
        in_perspective(studio)?;
        let before = Mat4::from_scale_rotation_translation(
            vec3(1.0, 2.0, 1.0),
            Quat::from_rotation_z(0.8),
            Vec3::X,
        );
        let after = Mat4::from_scale_rotation_translation(
            vec3(-1.2, 0.9, 1.0),
            Quat::from_rotation_x(0.5),
            Vec3::NEG_Y,
        );
        let pose = Pose::new(vec3(0.5, 0.2, -1.0), Quat::from_rotation_y(1.0), 1.1);
        let own = Mat4::from_scale_rotation_translation(
            Vec3::splat(1.1),
            Quat::from_rotation_y(1.0),
            pose.position,
        );
        let wanted = expected(studio, &lopsided(), after * own * before)?;
        let batch = studio.shapes(&lopsided(), Material::default(), &[pose])?;
        let settings = studio.scene.batch_mut(batch)?;
        (settings.mesh_transform, settings.world_transform) = (before, after);
        assert_alike(&studio.shoot()?, &wanted, 2, 0.001);
        Ok(())
    })
}

#[test]
fn mirrored_instances_show_their_outsides_lit_alike() -> TestResult {
    on_every_path(|studio| {
        studio.scene.light = Light {
            to_sun: vec3(0.0, 3.0, 4.0),
            sun: Vec3::splat(0.5),
            ambient: Vec3::splat(0.1),
            ..studio.scene.light
        };
        let scales = [
            vec3(1.0, 1.0, 1.0),
            vec3(-1.0, 1.0, 1.0),
            vec3(-1.0, -1.0, 1.0),
            vec3(-1.0, -1.0, -1.0),
        ];
        let flat_shaded = Mesh { normals: Vec::new(), ..Mesh::cube() };
        for (mesh, y) in [(Mesh::cube(), 16.0), (flat_shaded, -16.0)] {
            let cubes = [0, 1, 2, 3].map(|it| {
                Transform::new(
                    vec3(it as f32 * 16.0 - 24.0, y, 0.0),
                    Quat::IDENTITY,
                    scales[it] * 12.0,
                )
            });
            studio.shapes(&mesh, Material::default(), &cubes)?;
        }
        // Were the far faces drawn, this would show through the middle of every cube.
        studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 64.0)])?;
        let picture = studio.shoot()?;
        for (x, y) in [8, 24, 40, 56].into_iter().flat_map(|x| [(x, 16), (x, 48)]) {
            assert_pixel(&picture, [x, y], pixel([0.1 + 0.5 * 0.8; 3]));
        }
        Ok(())
    })
}

#[test]
fn a_stretched_sphere_is_lit_as_the_ellipsoid_is() -> TestResult {
    on_every_path(|studio| {
        in_perspective(studio)?;
        studio.view.settings.lod_error = 0.0;
        let (sphere, scale) = (Mesh::sphere(24), vec3(1.5, 6.0, 1.5));
        let wanted = expected(studio, &sphere, Mat4::from_scale(scale))?;
        studio.shapes(
            &sphere,
            Material::default(),
            &[Transform::new(Vec3::ZERO, Quat::IDENTITY, scale)],
        )?;
        assert_alike(&studio.shoot()?, &wanted, 2, 0.0005);
        Ok(())
    })
}

#[test]
fn a_batch_far_from_the_origin_looks_as_it_does_at_the_origin() -> TestResult {
    on_every_path(|studio| {
        in_perspective(studio)?;
        let batch =
            studio.shapes(&Mesh::cube(), Material::default(), &jumble(3, 5000, 5.0, 0.5))?;
        let wanted = studio.shoot()?;
        let far = DVec3::splat(10_000_000.1);
        studio.scene.batch_mut(batch)?.origin = far;
        studio.camera = studio.camera.with_origin(far);
        assert_same(&studio.shoot()?, &wanted);
        // The camera's origin need only be near the batch's.
        let step = vec3(0.3, -0.45, 0.2);
        studio.camera = Camera::perspective(vec3(2.0, 3.0, 7.0) - step, -step)
            .with_origin(far + step.as_dvec3());
        assert_alike(&studio.shoot()?, &wanted, 2, 0.002);
        Ok(())
    })
}

#[test]
fn a_static_batch_draws_as_instances_do_and_is_culled_piece_by_piece() -> TestResult {
    on_every_path(|studio| {
        in_perspective(studio)?;
        let (mesh, material) = (lopsided(), studio.scene.add_material(Material::default())?);
        let mut transforms = jumble(4, 30, 5.0, 1.5);
        transforms.push(at(100.0, 0.0, 0.0, 1.0));
        let batch = studio.shapes(&mesh, Material::default(), &transforms)?;
        let wanted = studio.shoot()?;
        studio.scene.remove_batch(batch)?;

        let pieces: Vec<_> = transforms
            .iter()
            .map(|it| Piece { mesh: &mesh, material, transform: matrix_of(it) })
            .collect();
        studio.scene.add_static_batch(&pieces)?;
        assert_alike(&studio.shoot()?, &wanted, 2, 0.002);
        assert!(studio.measure()?.culled_outside >= 1);
        studio.view.settings.instancing = false;
        assert_alike(&studio.shoot()?, &wanted, 2, 0.005);
        assert_eq!(studio.measure()?.draw_calls, 1);
        Ok(())
    })
}
