//! Baked light, against real-time light and against geometry.

use massdraw::glam::{Mat4, Quat, Vec3, vec3};
use massdraw::{
    Buffer, Camera, Charts, Image, Light, MaterialId, Mesh, Piece, PointLight, Shadows,
};

use crate::common::{TestResult, message};
use crate::lighting::{lit_by, only_sun};
use crate::picture::*;
use crate::studio::*;

/// Ground that has lightmap UVs of its own, and a mirrored block that must be unwrapped.
fn yard(block_at: Vec3, texels_per_unit: f32) -> TestResult<Charts> {
    let (plane, cube) = (Mesh::plane(2), Mesh::cube());
    let ground = Mesh { lightmap_uvs: plane.uvs.clone(), ..plane };
    let block =
        Mat4::from_scale_rotation_translation(vec3(-2.0, 2.0, 2.0), Quat::IDENTITY, block_at);
    let pieces = [(&ground, Mat4::from_scale(Vec3::splat(16.0))), (&cube, block)];
    Ok(Charts::new(
        &pieces.map(|(mesh, transform)| Piece { mesh, material: MaterialId::NONE, transform }),
        texels_per_unit,
    )?)
}

#[test]
fn a_baked_scene_matches_its_real_time_one_and_runs_no_shadow_pass() -> TestResult {
    on_every_path(|studio| {
        let shadows = Some(Shadows { resolution: 512, ..Shadows::to_distance(30.0) });
        studio.scene.light = Light {
            shadows,
            sun: vec3(0.6, 0.5, 0.3),
            ambient: Vec3::splat(0.05),
            ..only_sun(vec3(1.0, 1.2, 0.6))
        };
        // The block is out of this light's range, since real-time point lights cast no shadows.
        let lamp = PointLight::new(vec3(-4.0, 1.5, 4.0), vec3(0.2, 0.5, 1.0), 4.0);
        studio.scene.set_point_lights(Some(&Buffer::from_slice(&studio.gpu, &[lamp])?))?;
        studio.view.resize([160, 120])?;
        studio.camera = Camera::perspective(vec3(-3.0, 9.0, 9.0), Vec3::ZERO);
        let charts = yard(Vec3::Y, 12.0)?;
        let batch = studio.scene.add_static_batch(&charts.pieces())?;
        let live = studio.shoot()?;
        assert!(count(&live, pixel([0.05; 3])) > 100, "the block has a shadow");

        let mut shares = Vec::new();
        let folder = tempfile::tempdir()?;
        studio
            .scene
            .bake(batch, &charts, |done| shares.push(done))?
            .save_png(folder.path().join("yard.png"))?;
        assert!(shares.len() > 3 && shares.is_sorted() && shares.last() == Some(&1.0));
        let saved = Image::load(folder.path().join("yard.png"))?;
        assert!(
            message(studio.scene.set_lightmap(batch, &yard(Vec3::Y, 11.0)?, &saved))
                .contains("bake it again")
        );
        studio.scene.set_lightmap(batch, &yard(Vec3::Y, 12.0)?, &saved)?;
        // The edges of shadows are soft to different widths.
        assert_alike(&studio.shoot()?, &live, 4, 0.02);
        assert_eq!(studio.measure()?.shadow_casters, 0);
        Ok(())
    })
}

#[test]
fn a_baked_point_light_casts_the_shadow_that_geometry_gives() -> TestResult {
    by_default(|studio| {
        // The block's top is half way down, so its shadow is twice as wide as it is.
        let lamp = [PointLight::new(Vec3::Y * 6.0, Vec3::splat(30.0), 30.0)];
        studio.scene.light = Light { sun: Vec3::ZERO, ..only_sun(Vec3::Y) };
        studio.scene.set_point_lights(Some(&Buffer::from_slice(&studio.gpu, &lamp)?))?;
        let charts = yard(Vec3::Y * 2.0, 12.0)?;
        let batch = studio.scene.add_static_batch(&charts.pieces())?;
        studio.scene.set_lightmap(batch, &charts, &studio.scene.bake(batch, &charts, |_| {})?)?;
        studio.camera = Camera::orthographic(Vec3::Y * 20.0, Vec3::ZERO, 16.0);
        let picture = studio.shoot()?;
        let wanted = Image::from_fn([EDGE; 2], |x, y| {
            let point = ground_under(studio, x, y);
            match point.abs().max_element() {
                1.0..1.8 => BLACK,
                2.2.. => pixel(lit_by(&lamp, point, Vec3::Y)),
                _ => picture.texel(x, y),
            }
        });
        assert_alike(&picture, &wanted, 3, 0.0);
        Ok(())
    })
}

#[test]
fn a_bake_far_from_the_origin_keeps_its_shadows() -> TestResult {
    by_default(|studio| {
        let (plane, cube) = (Mesh::plane(1), Mesh::cube());
        let pieces = [
            (&plane, Mat4::from_scale(Vec3::splat(8.0))),
            (&cube, Mat4::from_translation(Vec3::Y)),
        ]
        .map(|(mesh, transform)| Piece { mesh, material: MaterialId::NONE, transform });
        let charts = Charts::new(&pieces, 4.0)?;
        let batch = studio.scene.add_static_batch(&charts.pieces())?;
        let here = studio.scene.bake(batch, &charts, |_| ())?;
        studio.scene.batch_mut(batch)?.origin = massdraw::glam::DVec3::X * 1e4;
        assert_alike(&studio.scene.bake(batch, &charts, |_| ())?, &here, 2, 0.001);
        Ok(())
    })
}
