//! A device without an optional feature takes another path to the same picture and answers.

use massdraw::glam::{Vec3, vec3};
use massdraw::{Blend, Camera, Facing, Found, Image, Material, Mesh, Raster, Ray, Scene, Shadows};

use crate::common::{self, TestResult};
use crate::picture::*;
use crate::studio::*;

/// The picture of a scene with something of every kind, its visible instances, and what queries find in it.
fn results_without(features: &[&str]) -> TestResult<(Image, u64, Vec<Option<usize>>)> {
    let gpu = common::gpu_without(features);
    let studio = &mut Studio::new(&gpu)?;
    studio.view.settings.raster = Raster::Hardware;
    studio.camera = Camera::perspective(vec3(10.0, 20.0, 70.0), Vec3::ZERO);
    studio.scene.light.shadows = Some(Shadows { distance: 200.0, cascades: 1, resolution: 128 });
    studio.shapes(&Mesh::cube(), Material::default(), &jumble(1, 300, 60.0, 10.0))?;
    studio.shapes(&Mesh::sphere(64), Material::default(), &[at(0.0, 0.0, -40.0, 90.0)])?;
    // Coplanar, so that the low half of the key decides.
    for color in [RED, GREEN, BLUE] {
        studio.quads(flat(color), &[at(-10.0, 20.0, 35.0, 8.0)])?;
    }
    let glass = flat([0, 255, 255, 100]).blended(Blend::ALPHA);
    studio.shapes(&Mesh::sphere(32), glass.clone(), &jumble(2, 20, 60.0, 30.0))?;
    studio.quads(glass, &jumble(3, 20, 60.0, 30.0))?;
    let points = studio.quads(flat(RED).blended(Blend::ADDITIVE), &jumble(4, 50, 60.0, 2.0))?;
    studio.scene.batch_mut(points)?.facing = Facing::Point(2.0);
    studio.measure()?;
    let visible = studio.measure()?.visible;

    let mut commands = gpu.commands()?;
    let Studio { view, scene, .. } = studio;
    let ray = |x| Ray { origin: vec3(x as f32, 0.0, 99.0), direction: Vec3::NEG_Z, reach: 200.0 };
    let hits = view.cast_rays(&mut commands, scene, &Vec::from_iter((-20..20).map(ray)))?;
    let picks = (0..EDGE).step_by(4).map(|at| view.pick(&mut commands, scene, [at; 2]));
    let picks = picks.collect::<Result<Vec<_>, _>>()?;
    commands.submit()?;
    let mut found: Vec<Option<Found>> =
        Vec::from_iter(hits.wait()?.into_iter().map(|hit| Some(hit?.instance)));
    for pick in picks {
        found.push(pick.wait()?);
    }
    Ok((view.read()?, visible, found.into_iter().map(|it| Some(it?.index)).collect()))
}

#[test]
fn each_slower_path_gives_the_same_picture_and_answers() -> TestResult {
    let (picture, visible, found) = results_without(&[])?;
    assert!(count(&picture, BLUE) > 20 && found.iter().flatten().count() > 40);
    let lacking = [
        &["int64_atomics", "conditional_rendering"][..],
        &["primitive_id"],
        &["draw_indirect_count", "read_without_format", "block_compression"],
    ];
    for features in lacking {
        let slower = results_without(features)?;
        assert_same(&slower.0, &picture);
        assert_eq!((slower.1, &slower.2), (visible, &found), "{features:?}");
    }
    Ok(())
}

#[test]
fn a_device_that_cannot_draw_names_what_it_lacks() {
    let message = common::message(Scene::new(&common::gpu_without(&["int64", "fragment_stores"])));
    assert!(
        message.contains("shaderInt64") && message.contains("fragmentStoresAndAtomics"),
        "{message}"
    );
}
