//! The sun's shadows, against geometry.

use massdraw::glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use massdraw::{
    Batch, Camera, Image, Light, Material, MaterialShader, Mesh, Shadows, TextureOptions, Transform,
};

use crate::common::TestResult;
use crate::lighting::only_sun;
use crate::picture::*;
use crate::studio::*;

/// Low enough to throw a shadow twice as long as its caster is high, towards -z.
const TO_SUN: Vec3 = vec3(0.0, 1.0, 2.0);

fn sunlit_ground(studio: &mut Studio, distance: f32) -> TestResult<[u8; 4]> {
    let shadows = Some(Shadows { resolution: 512, ..Shadows::to_distance(distance) });
    studio.scene.light = Light { shadows, ..only_sun(TO_SUN) };
    studio.shapes(&Mesh::plane(1), Material::default(), &[at(0.0, 0.0, 0.0, 2000.0)])?;
    studio.view.resize([160, 120])?;
    Ok(pixel([TO_SUN.normalize().y; 3]))
}

/// Checks the ground against a rectangle of shadow, outside a margin that grows with distance.
#[track_caller]
fn assert_shadow(studio: &mut Studio, lit: [u8; 4], center: Vec2, half_size: Vec2) -> TestResult {
    let (picture, eye) = (studio.shoot()?, studio.camera.view.inverse().w_axis.truncate());
    let mut dark = 0;
    let wanted = Image::from_fn(picture.size(), |x, y| {
        let point = ground_under(studio, x, y);
        // The low sun stretches texels along z.
        let outside = (((point.xz() - center).abs() - half_size) / vec2(1.0, 3.0)).max_element();
        match outside / (0.04 * point.distance(eye)) {
            1.0.. => lit,
            ..-1.0 => (dark += 1, BLACK).1,
            _ => picture.texel(x, y),
        }
    });
    assert!(dark > 200, "only {dark} pixels are checked to be dark");
    assert_alike(&picture, &wanted, 1, 0.0);
    Ok(())
}

fn pillar(studio: &mut Studio) -> TestResult<Batch<Transform>> {
    studio.shapes(
        &Mesh::cube(),
        Material::default(),
        &[Transform::new(vec3(0.0, 20.0, 30.0), Quat::IDENTITY, vec3(6.0, 40.0, 2.0))],
    )
}

#[test]
fn a_pillar_behind_the_camera_throws_its_shadow_through_every_cascade() -> TestResult {
    on_every_path(|studio| {
        let (lit, pillar) = (sunlit_ground(studio, 80.0)?, pillar(studio)?);
        studio.camera = Camera::perspective(vec3(1.0, 4.0, 20.0), vec3(0.0, 0.0, 13.7));
        assert_shadow(studio, lit, vec2(0.0, -10.0), vec2(3.0, 41.0))?;
        assert_eq!((studio.measure()?.visible, studio.measure()?.shadow_casters), (1, 6));

        studio.view.settings.shadows = false;
        assert_eq!((count(&studio.shoot()?, BLACK), studio.measure()?.shadow_casters), (0, 0));
        (studio.view.settings.shadows, studio.scene.batch_mut(pillar)?.casts_shadows) =
            (true, false);
        assert_eq!(count(&studio.shoot()?, BLACK), 0);
        Ok(())
    })
}

#[test]
fn cutouts_and_displaced_vertices_cast() -> TestResult {
    const TEXT: &str =
        "void vertex(inout Vertex v, Instance instance) { v.worldOffset.x = -500.0; }";
    on_every_path(|studio| {
        let lit = sunlit_ground(studio, 40.0)?;
        let left_half = Image::from_fn([2, 1], |x, _| [255, 255, 255, 255 * u8::from(x == 0)]);
        let texture = studio.scene.add_texture(
            &left_half,
            TextureOptions { nearest: true, ..TextureOptions::sprite() },
        )?;
        let shader = studio.scene.add_shader(MaterialShader::from_source("far.glsl", TEXT));
        let material = Material {
            texture,
            shader,
            displacement: 500.0,
            cutoff: Some(0.5),
            ..Material::default()
        };
        studio.quads(material, &[at(500.0, 30.0, 60.0, 12.0)])?;
        studio.camera = Camera::perspective(vec3(0.0, 25.0, 1.0), Vec3::ZERO);
        assert_shadow(studio, lit, vec2(-3.0, 0.0), vec2(3.0, 12.0))
    })
}

#[test]
fn a_curved_surface_does_not_shade_itself() -> TestResult {
    on_every_path(|studio| {
        studio.scene.light = Light {
            shadows: Some(Shadows { resolution: 512, ..Shadows::to_distance(30.0) }),
            ..only_sun(TO_SUN)
        };
        studio.shapes(&Mesh::sphere(32), Material::default(), &[at(0.0, 0.0, 0.0, 4.0)])?;
        studio.view.resize([160, 120])?;
        studio.camera = Camera::perspective(vec3(2.0, 2.0, 4.0), Vec3::ZERO);
        let with_shadows = studio.shoot()?;
        studio.view.settings.shadows = false;
        // Only along the terminator, where there is next to no light, may a facet differ.
        let plain = studio.shoot()?;
        assert!(
            pixels(&plain)
                .zip(pixels(&with_shadows))
                .all(|(plain, shaded)| plain[0] < encode(0.15) || near(plain, shaded, 2))
        );
        assert!(covered(&plain) > 3000);
        Ok(())
    })
}

#[test]
fn the_edge_of_a_shadow_holds_still_while_the_camera_moves_far_from_the_origin() -> TestResult {
    on_every_path(|studio| {
        studio.scene.light = Light {
            shadows: Some(Shadows { distance: 100.0, cascades: 1, resolution: 128 }),
            ..only_sun(vec3(0.4, 1.0, 0.3))
        };
        let far = DVec3::new(3e6, 0.0, -7e6);
        let things = [
            at(0.0, -100.0, 0.0, 200.0),
            Transform::new(Vec3::Y * 10.0, Quat::from_rotation_y(0.5), Vec3::splat(15.0)),
        ];
        let batch = studio.shapes(&Mesh::cube(), Material::default(), &things)?;
        studio.scene.batch_mut(batch)?.origin = far;
        // One pixel is one unit, so a step of the camera shifts the picture by whole pixels.
        let [here, there] = [0.0, 3.0].map(|x| {
            studio.camera = Camera::orthographic(Vec3::Y * 50.0, Vec3::ZERO, 64.0)
                .with_origin(far + DVec3::X * x);
            studio.shoot()
        });
        let (here, there) = (here?.crop([3, 0], [61, 64])?, there?.crop([0, 0], [61, 64])?);
        assert!(
            pixels(&here).filter(|it| (30..200).contains(&it[0])).count() > 50,
            "it has a soft edge to compare"
        );
        assert_alike(&here, &there, 3, 0.0);
        Ok(())
    })
}
