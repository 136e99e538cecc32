//! Levels of detail, meshlets and cheaper materials.

use massdraw::glam::{Quat, Vec3, vec3};
use massdraw::{
    Camera, DebugView, Image, LevelOfDetail, Material, MaterialShader, Mesh, Transform,
};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

fn level_drawn(studio: &mut Studio) -> TestResult<usize> {
    Ok(studio.measure()?.by_lod.iter().position(|&count| count == 1).expect("one instance shows"))
}

/// A ball with bumps, so that no level is exact.
fn rock() -> Mesh {
    let mut mesh = Mesh::sphere(48);
    mesh.positions
        .iter_mut()
        .for_each(|it| *it *= 1.0 + 0.15 * (9.0 * it.x).sin() * (11.0 * it.y + 5.0 * it.z).cos());
    mesh
}

#[test]
fn an_orthographic_level_follows_the_zoom_and_not_the_distance() -> TestResult {
    on_every_path(|studio| {
        studio.shapes(&rock(), Material::default(), &[at(0.0, 0.0, 0.0, 50.0)])?;
        let (level, picture) = (level_drawn(studio)?, studio.shoot()?);
        studio.camera = Camera::orthographic(Vec3::Z * 1100.0, Vec3::ZERO, 64.0);
        assert_eq!(level_drawn(studio)?, level);
        assert_alike(&studio.shoot()?, &picture, 1, 0.001);
        studio.camera = Camera::orthographic(Vec3::Z * 1100.0, Vec3::ZERO, 640.0);
        assert!(level_drawn(studio)? > level);
        studio.view.settings.lod_error = 0.0;
        assert_eq!(level_drawn(studio)?, 0);
        Ok(())
    })
}

/// Whether each pixel that differs has, within a pixel, one that `b` shows alike.
fn edges_agree(a: &Image, b: &Image) -> bool {
    let inner = || (1..EDGE - 1).flat_map(|y| (1..EDGE - 1).map(move |x| (x, y)));
    inner().all(|(x, y)| {
        (0..9).any(|step| b.texel(x + step % 3 - 1, y + step / 3 - 1) == a.texel(x, y))
    })
}

#[test]
fn no_level_moves_an_edge_by_more_than_a_pixel() -> TestResult {
    on_every_path(|studio| {
        studio.shapes(&rock(), flat(WHITE), &[Vec3::ZERO])?;
        let mut levels = std::collections::BTreeSet::new();
        // Steps of 6% pass close by every threshold.
        for step in 0..40 {
            studio.camera =
                Camera::perspective(vec3(0.3, 0.5, 1.0) * 1.06f32.powi(step), Vec3::ZERO);
            studio.view.settings.lod_error = 0.0;
            let full = studio.shoot()?;
            studio.view.settings.lod_error = 1.0;
            levels.insert(level_drawn(studio)?);
            let coarse = studio.view.read()?;
            assert!(
                edges_agree(&full, &coarse) && edges_agree(&coarse, &full),
                "see {}",
                keep(&[&full, &coarse]).display()
            );
        }
        assert!(levels.len() >= 3, "{levels:?}");
        Ok(())
    })
}

#[test]
fn a_camera_that_wobbles_around_a_threshold_moves_no_edge_by_more_than_a_pixel() -> TestResult {
    on_every_path(|studio| {
        studio.shapes(&rock(), flat(WHITE), &[Vec3::ZERO])?;
        // Steps of 1% cross each threshold.
        let (mut last, mut thresholds) = (None::<(usize, Image)>, 0);
        for step in 0..120 {
            let zoom = 1.2 * 1.01f32.powi(step);
            studio.camera = Camera::perspective(vec3(0.3, 0.5, 1.0) * zoom, Vec3::ZERO);
            let now = (level_drawn(studio)?, studio.view.read()?);
            if let Some((level, before)) = last.filter(|last| last.0 != now.0) {
                assert!(
                    level < now.0 && edges_agree(&before, &now.1) && edges_agree(&now.1, &before)
                );
                thresholds += 1;
            }
            last = Some(now);
        }
        assert!(thresholds > 0);
        Ok(())
    })
}

#[test]
fn given_levels_switch_where_their_error_is_a_pixel() -> TestResult {
    on_every_path(|studio| {
        let (quad, materials) =
            (Mesh::quad(), [studio.paint(RED)?, studio.paint(GREEN)?, studio.paint(BLUE)?]);
        let levels = [0, 1, 2].map(|level| LevelOfDetail {
            error: [0.0, 0.1, 0.2][level],
            parts: vec![(&quad, materials[level])],
        });
        let model = studio.scene.add_levels(&levels)?;
        studio.batch(
            model,
            &[at(-20.0, 0.0, 0.0, 10.4), at(0.0, 0.0, 0.0, 9.6), at(20.0, 0.0, 0.0, 4.4)],
        )?;
        let picture = studio.shoot()?;
        assert_eq!([RED, GREEN, BLUE].map(|it| count(&picture, it)), [100, 100, 16]);
        assert_eq!(studio.measure()?.by_lod[..4], [1, 1, 1, 0]);
        studio.view.settings.debug = Some(DebugView::Lod);
        let [red, green, blue, _] = studio.shoot()?.texel(52, 32);
        assert!(green > 150 && red == 0 && blue == 0);
        Ok(())
    })
}

#[test]
fn a_flat_mesh_that_a_vertex_function_shapes_keeps_its_detail() -> TestResult {
    const TEXT: &str = "void vertex(inout Vertex v, Instance i) { v.position.y = 0.25 - abs(v.position.x) / 2.0; }";
    on_every_path(|studio| {
        let shader = studio.scene.add_shader(MaterialShader::from_source("roof.glsl", TEXT));
        let material = Material { shader, displacement: 0.25, double_sided: true, ..flat(WHITE) };
        studio.shapes(
            &Mesh::plane(16),
            material,
            &[Transform::new(Vec3::ZERO, Quat::from_rotation_x(0.3), Vec3::splat(60.0))],
        )?;
        assert_pixel(&studio.shoot()?, [32, 12], WHITE);
        Ok(())
    })
}

#[test]
fn meshlets_that_cannot_show_are_culled_and_no_pixel_changes() -> TestResult {
    on_every_path(|studio| {
        studio.view.resize([200, 150])?;
        studio.view.settings.lod_error = 0.0;
        let mirrored = Transform::new(Vec3::ZERO, Quat::from_rotation_z(0.4), vec3(-4.0, 3.0, 5.0));
        studio.shapes(&Mesh::sphere(128), Material::default(), &[mirrored])?;
        let wall = studio.quads(flat(RED), &[at(0.0, 0.0, 0.0, 0.0)])?;
        let mut drawn = Vec::new();
        for (camera, wall_size) in [
            (Camera::perspective(Vec3::Z * 6.0, Vec3::ZERO), 0.0),
            (Camera::perspective(Vec3::Z * 6.0, Vec3::ZERO), 3.0),
            (Camera::orthographic(vec3(-6.0, 2.0, 1.0), Vec3::ZERO, 4.0), 0.0),
            (Camera::perspective(Vec3::Z * 2.58, vec3(1.0, 0.0, 2.0)), 0.0),
        ] {
            studio.camera = camera;
            studio.scene.write(wall, 0, &[at(1.5, 0.0, 3.0, wall_size)])?;
            studio.view.settings.culling = false;
            let wanted = studio.shoot()?;
            studio.view.settings.culling = true;
            (0..3)
                .try_for_each(|_| studio.shoot().map(|picture| assert_same(&picture, &wanted)))?;
            let statistics = studio.measure()?;
            assert!(statistics.culled_meshlets * 4 > statistics.meshlets, "{statistics:?}");
            drawn.push(statistics.triangles);
        }
        assert!(drawn[1] < drawn[0] * 4 / 5, "the wall hides half: {drawn:?}");
        Ok(())
    })
}

#[test]
fn instances_past_the_room_for_meshlets_are_drawn_whole() -> TestResult {
    by_default(|studio| {
        studio.view.resize([65, 65])?;
        (studio.view.settings.lod_error, studio.camera) =
            (0.0, Camera::orthographic(Vec3::Z * 100.0, Vec3::ZERO, 65.0));
        // Each covers one pixel of its own. A stray vertex makes its bounds large enough to split.
        let standing = massdraw::glam::Mat4::from_rotation_x(90f32.to_radians());
        let tile = |index: usize| {
            let position = vec3((index % 65) as f32 - 32.0, (index / 65) as f32 - 32.0, 0.0);
            Transform::new(position, Quat::IDENTITY, Vec3::ONE)
        };
        let mut mesh = Mesh::plane(33).transformed(standing);
        mesh.positions.push(Vec3::X * 100.0);
        mesh.indices.extend([mesh.positions.len() as u32 - 1; 3]);
        let model = studio.exact(&Mesh::new(&mesh.positions, &mesh.indices))?;
        studio.batch(model, &(0..65 * 65).map(tile).collect::<Vec<_>>())?;
        assert!(studio.measure()?.meshlets > 4000);
        assert_eq!(count(&studio.view.read()?, WHITE), 65 * 65);
        Ok(())
    })
}

#[test]
fn a_quality_level_picks_cheaper_materials() -> TestResult {
    on_every_path(|studio| {
        let cheaper = vec![studio.paint(GREEN)?, studio.paint(BLUE)?];
        studio
            .quads(Material { cheaper: cheaper.clone(), ..flat(RED) }, &[at(0.0, 0.0, 0.0, 8.0)])?;
        for (level, color) in [(0, RED), (1, GREEN), (9, BLUE)] {
            studio.scene.set_quality_level(level);
            assert_eq!(count(&studio.shoot()?, color), 64);
        }
        studio.scene.set_material(cheaper[1], flat(WHITE))?;
        assert_eq!(count(&studio.shoot()?, WHITE), 64);
        Ok(())
    })
}

#[test]
fn the_report_counts_what_hard_edges_add() -> TestResult {
    by_default(|studio| {
        let cube = studio.scene.add_mesh(&Mesh::cube())?;
        let report = studio.scene.mesh_report(cube)?;
        assert_eq!((report.positions, report.vertices, report.added_by_hard_edges), (8, 24, 16));
        Ok(())
    })
}
