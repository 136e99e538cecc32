//! Picking, rays and overlap tests.

use massdraw::glam::{Mat4, Quat, Vec3, vec3};
use massdraw::{Blend, Commands, Found, Material, Mesh, Pending, Ray, Transform, Volume};

use crate::common::{TestResult, message};
use crate::picture::*;
use crate::studio::*;

fn ask<T>(
    studio: &Studio,
    query: impl FnOnce(&mut Commands) -> massdraw::Result<Pending<T>>,
) -> TestResult<T> {
    let mut commands = studio.gpu.commands()?;
    let pending = query(&mut commands)?;
    assert!(pending.poll()?.is_none(), "nothing has been submitted");
    commands.submit()?;
    Ok(pending.wait()?)
}

fn pick(studio: &Studio, pixel: [u32; 2]) -> TestResult<Option<Found>> {
    ask(studio, |commands| studio.view.pick(commands, &studio.scene, pixel))
}

#[test]
fn picking_gives_the_handle_of_what_is_nearest_opaque_or_not() -> TestResult {
    on_every_path(|studio| {
        let solid =
            studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 40.0), at(10.0, 10.0, 5.0, 8.0)])?;
        let glass = studio.quads(
            flat([0, 0, 255, 128]).blended(Blend::ALPHA),
            &[at(-20.0, 0.0, -5.0, 16.0), at(0.0, -10.0, 5.0, 8.0)],
        )?;
        assert!(message(pick(studio, CENTER)).contains("render first"));
        for render_scale in [1.0, 2.0] {
            studio.view.settings.render_scale = render_scale;
            studio.measure()?;
            for (pixel, batch, index) in [
                (CENTER, solid, 0),
                ([42, 22], solid, 1),
                ([14, 32], solid, 0),
                ([8, 32], glass, 0),
                ([32, 42], glass, 1),
            ] {
                let found = pick(studio, pixel)?.expect("something is there");
                assert_eq!(
                    studio.scene.handle_of(batch, found),
                    Some(studio.scene.handle(batch, index)?),
                    "{pixel:?}"
                );
            }
            assert_eq!(pick(studio, [63, 0])?, None);
        }
        // An answer that arrives after its place has been reused names no one.
        let found = pick(studio, CENTER)?.expect("something is there");
        studio.scene.remove(studio.scene.handle(solid, 0)?)?;
        studio.scene.add(solid, at(0.0, 0.0, 0.0, 1.0))?;
        assert_eq!(studio.scene.handle_of(solid, found), None);
        Ok(())
    })
}

#[test]
fn picking_is_right_past_the_range_of_ids() -> TestResult {
    on_every_path(|studio| {
        let mesh = Mesh::plane(256).transformed(Mat4::from_rotation_x(90f32.to_radians()));
        let model = studio.exact(&mesh)?;
        let mut instances = vec![at(1000.0, 0.0, 0.0, 1.0); 300_000];
        (instances[5], instances[299_999]) = (at(-16.0, 0.0, 0.0, 16.0), at(16.0, 0.0, 0.0, 16.0));
        studio.batch(model, &instances)?;
        studio.measure()?;
        assert_eq!(
            [pick(studio, [16, 32])?, pick(studio, [48, 32])?]
                .map(|found| found.map(|it| it.index)),
            [Some(5), Some(299_999)]
        );
        Ok(())
    })
}

/// Where a ray meets a unit cube under `transform`, from outside or inside.
fn cube_distance(transform: &Transform, ray: &Ray) -> Option<f32> {
    let back = matrix_of(transform).inverse();
    let (origin, direction) =
        (back.transform_point3(ray.origin), back.transform_vector3(ray.direction.normalize()));
    let (a, b) = ((-0.5 - origin) / direction, (0.5 - origin) / direction);
    let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
    [enters, leaves]
        .into_iter()
        .find(|&distance| enters <= leaves && (0.0..=ray.reach).contains(&distance))
}

#[test]
fn rays_hit_what_a_cpu_twin_hits() -> TestResult {
    on_every_path(|studio| {
        // One of the two stores gets enough for clusters.
        let (count, size) =
            if studio.storage == massdraw::Storage::Buffer { (6500, 2.0) } else { (700, 5.0) };
        let (random, mut cubes) =
            (&mut fastrand::Rng::with_seed(20), jumble(21, count, 30.0, size));
        cubes.retain(|cube| cube.scale.abs().min_element() > 0.05);
        assert!(count == 700 || cubes.len() > 4096);
        let batch = studio.shapes(&Mesh::cube(), Material::default(), &cubes)?;
        studio.scene.set_hidden(studio.scene.handle(batch, 0)?, true)?;
        let mut rays = [0; 100].map(|_| Ray {
            origin: scatter(random, 30.0),
            direction: scatter(random, 9.0),
            reach: random.f32() * 40.0,
        });
        rays[0] = Ray { origin: cubes[0].position, direction: Vec3::X, reach: f32::INFINITY };
        let hits = ask(studio, |commands| studio.view.cast_rays(commands, &studio.scene, &rays))?;
        assert!((20..90).contains(&hits.iter().flatten().count()));
        for (ray, hit) in rays.iter().zip(hits) {
            let all = cubes
                .iter()
                .enumerate()
                .skip(1)
                .filter_map(|(index, cube)| Some((index, cube_distance(cube, ray)?)));
            let wanted = all.min_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(hit.map(|it| it.instance.index), wanted.map(|it| it.0));
            assert!(
                hit.zip(wanted).is_none_or(|(hit, wanted)| (hit.distance - wanted.1).abs() < 1e-3)
            );
        }
        Ok(())
    })
}

#[test]
fn volumes_list_the_instances_that_they_touch() -> TestResult {
    on_every_path(|studio| {
        let cubes = jumble(22, 3000, 30.0, 4.0);
        studio.shapes(&Mesh::cube(), Material::default(), &cubes)?;
        let touching = |studio: &Studio, volume, room| {
            ask(studio, |commands| studio.view.touching(commands, &studio.scene, volume, room))
        };
        let center = vec3(3.0, -2.0, 1.0);
        let near = |cube: &Transform| {
            let local = Quat::from_array(cube.rotation).inverse() * (center - cube.position);
            (local.abs() - cube.scale.abs() / 2.0).max(Vec3::ZERO).length() <= 8.0
        };
        let wanted: Vec<_> = (0..cubes.len()).filter(|&index| near(&cubes[index])).collect();
        let found = touching(studio, Volume::Sphere(center, 8.0), usize::MAX)?;
        assert_eq!(found.instances.iter().map(|it| it.index).collect::<Vec<_>>(), wanted);
        let few = touching(studio, Volume::Sphere(center, 8.0), 5)?;
        assert_eq!((few.instances.len(), few.total), (5, wanted.len()));

        // A diagonal rod, and two boxes within the box around it, of which it passes through one.
        studio.clear()?;
        let rod = Transform::new(
            Vec3::ZERO,
            Quat::from_rotation_z(45f32.to_radians()),
            vec3(20.0, 1.0, 1.0),
        );
        studio.shapes(&Mesh::cube(), Material::default(), &[rod])?;
        for (center, total) in [(vec3(5.0, 5.0, 0.0), 1), (vec3(5.0, -5.0, 0.0), 0)] {
            assert_eq!(touching(studio, Volume::Box(center - 1.0, center + 1.0), 9)?.total, total);
        }
        Ok(())
    })
}

#[test]
fn a_pick_passes_through_a_backdrop() -> TestResult {
    by_default(|studio| {
        let backdrop = Material { queue: Some(1000), depth_write: Some(false), ..flat(BLUE) };
        studio.quads(backdrop, &[at(0.0, 0.0, 50.0, 200.0)])?;
        let shown = studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 8.0)])?;
        assert_pixel(&studio.shoot()?, CENTER, RED);
        let mut commands = studio.gpu.commands()?;
        let found = studio.view.pick(&mut commands, &studio.scene, CENTER)?;
        commands.submit()?;
        assert_eq!(found.wait()?.map(|it| it.batch), Some(shown.into()));
        Ok(())
    })
}
