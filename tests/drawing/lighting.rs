//! Reflectance, maps, sky, fog, tone mapping and point lights, against their formulas.

use std::f32::consts::PI;

use massdraw::glam::{Quat, Vec3, vec3};
use massdraw::{
    Blend, Buffer, Camera, Fog, Image, Light, Material, PointLight, Reflectance, Sky, Transform,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// A sun of 1, and no other light.
pub fn only_sun(to_sun: Vec3) -> Light {
    Light { to_sun, sun: Vec3::ONE, ambient: Vec3::ZERO, ..Light::default() }
}

/// glTF's BRDF, from its specification's appendix B, for a surface that faces +z.
fn gltf_brdf(color: Vec3, metallic: f32, roughness: f32, v: Vec3, l: Vec3) -> Vec3 {
    let (h, a2) = ((v + l).normalize(), roughness.powi(4));
    let distribution = a2 / (PI * (h.z * h.z * (a2 - 1.0) + 1.0).powi(2));
    let shadowing = |one: f32, other: f32| other * (a2 + (1.0 - a2) * one * one).sqrt();
    let specular = distribution / (2.0 * (shadowing(v.z, l.z) + shadowing(l.z, v.z)));
    let fresnel = |head_on: Vec3| head_on + (1.0 - head_on) * (1.0 - v.dot(h)).powi(5);
    let dielectric =
        color / PI * (1.0 - fresnel(Vec3::splat(0.04))) + specular * fresnel(Vec3::splat(0.04));
    dielectric.lerp(specular * fresnel(color), metallic)
}

#[test]
fn metallic_roughness_follows_gltf_in_opaque_and_blended_draws() -> TestResult {
    on_every_path(|studio| {
        let (color, to_sun, to_eye) = (
            vec3(0.7, 0.4, 0.1),
            vec3(-0.5, 0.2, 0.8).normalize(),
            vec3(0.7, 0.1, 0.7).normalize(),
        );
        (studio.scene.light, studio.camera) =
            (only_sun(to_sun), Camera::orthographic(to_eye * 100.0, Vec3::ZERO, 64.0));
        for (metallic, roughness, blend) in
            [(0.0, 1.0, None), (0.0, 0.4, None), (1.0, 0.7, None), (0.5, 0.6, Some(Blend::ALPHA))]
        {
            let reflectance = Reflectance::MetallicRoughness { metallic, roughness };
            let batch = studio.quads(
                Material { reflectance, blend, ..Material::lit(color.extend(1.0)) },
                &[at(0.0, 0.0, 0.0, 20.0)],
            )?;
            assert_pixel(
                &studio.shoot()?,
                CENTER,
                pixel(PI * to_sun.z * gltf_brdf(color, metallic, roughness, to_eye, to_sun)),
            );
            studio.scene.remove_batch(batch)?;
        }
        Ok(())
    })
}

#[test]
fn maps_bend_the_normal_and_scale_metal_roughness_and_emission() -> TestResult {
    on_every_path(|studio| {
        let to_sun = vec3(0.3, 0.5, 0.8).normalize();
        studio.scene.light = only_sun(to_sun);
        let mut map = |image: Image| studio.scene.add_texture(&image, Default::default());
        let one = |texel| Image::from_fn([1, 1], move |_, _| texel);
        let normal_map = map(one([166, 204, 222, 255]).into_linear())?;
        let (metallic_roughness_map, emissive_map) =
            (map(one([0, 153, 102, 255]).into_linear())?, map(one([255, 128, 0, 255]))?);
        let normal = (vec3(166.0, 204.0, 222.0) / 127.5 - 1.0).normalize();

        // Plain, turned a quarter, and mirrored: the map's x and y go with the quad.
        let (turn, mirror) = (Quat::from_rotation_z(PI / 2.0), vec3(-1.0, 1.0, 1.0));
        let placed =
            |x: f32, turn, scale: Vec3| Transform::new(vec3(x, 16.0, 0.0), turn, scale * 8.0);
        let quads = [
            placed(-16.0, Quat::IDENTITY, Vec3::ONE),
            placed(0.0, turn, Vec3::ONE),
            placed(16.0, Quat::IDENTITY, mirror),
        ];
        studio.quads(Material { normal_map, ..Material::default() }, &quads)?;
        let reflectance = Reflectance::MetallicRoughness { metallic: 0.5, roughness: 1.0 };
        let glowing = Material {
            reflectance,
            metallic_roughness_map,
            emissive_map,
            emissive: Vec3::splat(0.25),
            ..Material::lit(Vec3::splat(0.5).extend(1.0))
        };
        studio.quads(glowing, &[at(0.0, -16.0, 0.0, 8.0)])?;

        let picture = studio.shoot()?;
        for (x, normal) in [(16, normal), (32, turn * normal), (48, mirror * normal)] {
            assert_pixel(&picture, [x, 16], pixel([normal.dot(to_sun); 3]));
        }
        let reflected = PI * to_sun.z * gltf_brdf(Vec3::splat(0.5), 0.2, 0.6, Vec3::Z, to_sun);
        assert_pixel(
            &picture,
            [32, 48],
            pixel(reflected + 0.25 * decode([255, 128, 0, 255]).truncate()),
        );
        Ok(())
    })
}

#[test]
fn the_sky_is_behind_everything_lights_it_and_shows_in_a_mirror() -> TestResult {
    on_every_path(|studio| {
        let sky = Sky {
            zenith: vec3(0.1, 0.2, 0.9),
            horizon: vec3(0.8, 0.6, 0.4),
            ground: vec3(0.0, 0.3, 0.0),
        };
        studio.scene.light = Light { sun: Vec3::ZERO, sky: Some(sky), ..only_sun(Vec3::X) };
        studio.view.resize([65, 65])?;
        for (towards, wanted) in
            [(Vec3::Y, sky.zenith), (Vec3::NEG_Z, sky.horizon), (Vec3::NEG_Y, sky.ground)]
        {
            studio.camera = Camera::perspective(Vec3::ONE, Vec3::ONE + towards);
            assert_pixel(&studio.shoot()?, CENTER, pixel(wanted));
        }
        let floor = |x: f32| {
            Transform::new(Vec3::X * x, Quat::from_rotation_x(-PI / 2.0), Vec3::splat(8.0))
        };
        studio.quads(
            Material {
                reflectance: Reflectance::MetallicRoughness { metallic: 1.0, roughness: 0.0 },
                ..Material::default()
            },
            &[floor(-16.0)],
        )?;
        studio.quads(Material::default(), &[floor(16.0)])?;
        studio.camera = Camera::orthographic(Vec3::Y * 50.0, Vec3::ZERO, 65.0);
        let picture = studio.shoot()?;
        assert_pixel(&picture, [16, 32], pixel(sky.zenith));
        assert_pixel(&picture, [48, 32], pixel(sky.horizon.lerp(sky.zenith, 0.8)));
        Ok(())
    })
}

#[test]
fn fog_fades_with_distance_and_tone_mapping_tames_only_what_is_bright() -> TestResult {
    on_every_path(|studio| {
        studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 8.0)])?;
        studio.scene.light.fog = Some(Fog { color: Vec3::Z, distance: 200.0 });
        assert_pixel(&studio.shoot()?, CENTER, pixel(Vec3::Z.lerp(Vec3::X, (-0.5f32).exp())));

        (studio.scene.light.fog, studio.view.settings.tone_mapping) = (None, true);
        let mut reds = Vec::new();
        for exposure in [0.5, 1.0, 2.0, 4.0] {
            studio.view.settings.exposure = exposure;
            reds.push(studio.shoot()?.texel(32, 32)[0]);
        }
        assert!(
            reds[0] == encode(0.5) && reds.is_sorted_by(|a, b| a < b) && reds[3] < 255,
            "{reds:?}"
        );
        Ok(())
    })
}

/// What `lights` give a white, diffuse surface.
pub fn lit_by(lights: &[PointLight], point: Vec3, normal: Vec3) -> Vec3 {
    let one = |light: &PointLight| {
        let (direction, distance) = (light.position - point).normalize_and_length();
        light.color * (1.0 - (distance / light.range).powi(4)).max(0.0) / distance.powi(2)
            * direction.dot(normal).max(0.0)
    };
    lights.iter().map(one).sum()
}

#[test]
fn a_thousand_point_lights_match_a_cpu_twin_and_add_no_draw() -> TestResult {
    on_every_path(|studio| {
        let random = &mut fastrand::Rng::with_seed(30);
        let mut lamp = || {
            PointLight::new(
                scatter(random, 200.0) * vec3(1.0, 0.02, 1.0) + Vec3::Y * 3.0,
                scatter(random, 3.0) + 1.5,
                2.0 + 10.0 * random.f32(),
            )
        };
        let lights: Vec<_> = (0..1000).map(|_| lamp()).collect();
        studio.scene.light = Light { sun: Vec3::ZERO, ..only_sun(Vec3::Y) };
        studio.quads(
            Material::default(),
            &[Transform::new(Vec3::ZERO, Quat::from_rotation_x(-PI / 2.0), Vec3::splat(400.0))],
        )?;
        studio.view.resize([150, 90])?;
        studio.camera = Camera::perspective(vec3(5.0, 9.0, 20.0), vec3(0.0, 0.0, 9.0));
        let unlit = studio.measure()?;

        // They are written after they are set, as a kernel would write them.
        let buffer = Buffer::zeroed(&studio.gpu, lights.len())?;
        studio.scene.set_point_lights(Some(&buffer))?;
        assert_eq!(covered(&studio.shoot()?), 0);
        buffer.write(0, &lights)?;
        let wanted = Image::from_fn([150, 90], |x, y| {
            pixel(lit_by(&lights, ground_under(studio, x, y), Vec3::Y))
        });
        assert_alike(&studio.shoot()?, &wanted, 2, 0.0);
        assert!(covered(&wanted) > 10_000);
        assert_eq!(studio.measure()?.draw_calls, unlit.draw_calls);
        Ok(())
    })
}
