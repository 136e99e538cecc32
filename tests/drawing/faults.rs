//! Running out of memory and losing the device, at each allocation and submit of a whole job.

use massdraw::assets::Cell;
use massdraw::glam::{Mat4, Quat, Vec3, Vec4, vec3};
use massdraw::{Batch, BatchId, Blend, Buffer, Charts, DeviceError, Error, Image, Material};
use massdraw::{MaterialId, Mesh, ModelId, Order, Piece, PointLight, Ray, Result, Samples};
use massdraw::{Shadows, Sheet, Storage, View, Volume, bytes_in_use};
use massdraw_device::Fault;

use crate::child::alone;
use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// What a job's steps hand on.
#[derive(Default)]
struct Made {
    model: ModelId,
    glass: MaterialId,
    batches: Vec<Batch<Tile>>,
    scenery: Option<(BatchId, Charts)>,
    lightmap: Option<Image>,
}

/// One call that can fail, after which the step can be run again.
type Step = fn(&mut Studio, &mut Made) -> Result<()>;

/// A few in view, and the rest far off.
fn tiles(count: usize, y: f32) -> Vec<Tile> {
    (0..count)
        .map(|it| Tile::at((it % 500 * 9) as f32 - 28.0, y, it as f32 / -100.0, 8.0))
        .collect()
}

fn add_batch(studio: &mut Studio, made: &mut Made, storage: Storage, count: usize) -> Result<()> {
    let tiles = tiles(count, 24.0 - 9.0 * made.batches.len() as f32);
    studio.scene.add_batch_in(storage, made.model, &tiles).map(|it| made.batches.push(it))
}

fn add_scenery(studio: &mut Studio, made: &mut Made) -> Result<()> {
    let (mesh, material) = (&Mesh::cube(), MaterialId::NONE);
    let pieces = [(-40.0, 50.0), (-5.0, 10.0)].map(|(z, size)| {
        let transform =
            Mat4::from_scale_rotation_translation(Vec3::splat(size), Quat::IDENTITY, Vec3::Z * z);
        Piece { mesh, material, transform }
    });
    let charts = Charts::new(&pieces, 0.25)?;
    studio.scene.add_static_batch(&charts.pieces()).map(|it| made.scenery = Some((it, charts)))
}

fn add_sheet(studio: &mut Studio, _: &mut Made) -> Result<()> {
    let image = Image::from_fn([600, 200], |x, y| [x as u8, y as u8, 0, 255]);
    let cell = |x| Cell { name: String::new(), origin: [x, 0], size: [200; 2] };
    let sheet = Sheet { image, cells: [0, 200, 400].map(cell).to_vec() };
    studio.scene.add_sheet(&sheet, Default::default()).map(drop)
}

/// Draws a frame and asks about it. Commands that a failure cut short are submitted all the same.
fn draw(studio: &mut Studio, _: &mut Made) -> Result<()> {
    let Studio { gpu, scene, view, camera, .. } = studio;
    let mut commands = gpu.commands()?;
    let recorded = view.render(&mut commands, scene, camera).and_then(|()| {
        let ray = Ray { origin: Vec3::Z * 50.0, direction: Vec3::NEG_Z, reach: 200.0 };
        drop(view.pick(&mut commands, scene, CENTER)?);
        drop(view.cast_rays(&mut commands, scene, &[ray])?);
        drop(view.touching(&mut commands, scene, Volume::Sphere(Vec3::ZERO, 9.0), 4)?);
        view.statistics(&mut commands)
    });
    let submitted = commands.submit();
    let statistics = recorded?;
    submitted?;
    statistics.wait().and_then(|_| view.read()).map(drop)
}

/// Each step, and whether a frame is drawn to check each of its failures. That would do the rest of
/// the work of a step that draws, so its picture is checked once it has failed at every point.
const JOB: &[(&str, bool, Step)] = &[
    ("a view", true, |it, _| View::new(&it.gpu, [EDGE; 2]).map(|view| it.view = view)),
    ("a model", true, |it, made| {
        let model = textured(Mesh::sphere(24), plain(300, GREEN));
        it.scene.add_model(&model).map(|model| made.model = model)
    }),
    ("a sheet", true, add_sheet),
    ("a material", true, |it, made| {
        let glass = flat([255, 0, 0, 128]).blended(Blend::ALPHA);
        it.scene.add_material(glass).map(|glass| made.glass = glass)
    }),
    ("a batch", true, |it, made| add_batch(it, made, Storage::Buffer, 4100)),
    ("a frame", false, draw),
    ("data textures", true, |it, made| {
        (made.batches.len()..5).try_for_each(|_| add_batch(it, made, Storage::Texture, 0))
    }),
    ("settings", true, |it, made| {
        it.scene.batch_mut(made.batches[1])?.material = made.glass;
        it.scene.batch_mut(made.batches[2])?.order = Order::ByY;
        Ok(())
    }),
    ("hiding", true, |it, made| it.scene.set_hidden(it.scene.handle(made.batches[0], 1)?, true)),
    ("removal", true, |it, made| it.scene.remove(it.scene.handle(made.batches[0], 2)?)),
    ("reuse", true, |it, made| {
        it.scene.add(made.batches[0], Tile::at(0.0, 0.0, 9.0, 6.0)).map(drop)
    }),
    ("growth", true, |it, made| it.scene.extend(made.batches[0], &tiles(2500, -26.0)).map(drop)),
    ("filling", false, |it, made| {
        let empty = made.batches[1..]
            .iter()
            .zip(1..)
            .filter(|(batch, _)| it.scene.batch_len(**batch).ok() == Some(0));
        let empty: Vec<_> = empty.collect();
        empty.into_iter().try_for_each(|(&batch, row)| {
            it.scene.extend(batch, &tiles(3, 24.0 - 9.0 * row as f32)).map(drop)
        })
    }),
    ("a frame of copies, glass and layers", false, draw),
    ("growth of a texture", true, |it, made| {
        it.scene.extend(made.batches[3], &tiles(9000, -17.0)).map(drop)
    }),
    ("a write to a texture", true, |it, made| {
        it.scene.write(made.batches[3], 1, &tiles(8000, -8.0))
    }),
    ("a static batch", true, add_scenery),
    ("lights", true, |it, _| {
        let lamp = PointLight::new(vec3(0.0, 0.0, 20.0), Vec3::splat(200.0), 0.5);
        it.scene.set_point_lights(Some(&Buffer::from_slice(&it.gpu, &[lamp])?))
    }),
    ("a bake", false, |it, made| {
        let (batch, charts) = made.scenery.as_ref().expect("added before");
        it.scene.bake(*batch, charts, drop).map(|image| made.lightmap = Some(image))
    }),
    ("a lightmap", true, |it, made| {
        let (batch, charts) = made.scenery.as_ref().expect("added before");
        it.scene.set_lightmap(*batch, charts, made.lightmap.as_ref().expect("baked before"))
    }),
    ("a resize", true, |it, _| it.view.resize([70, 66])),
    ("a frame of edits, shadows and samples", false, |it, made| {
        it.scene.set(it.scene.handle(made.batches[0], 3)?, Tile::at(9.0, 9.0, 9.0, 12.0))?;
        it.scene.set_material(made.glass, Material::lit(Vec4::ONE))?;
        it.scene.light.shadows = Some(Shadows { distance: 200.0, cascades: 2, resolution: 64 });
        it.view.settings.samples = Samples::Two;
        draw(it, made)
    }),
    ("removal of all", true, |it, made| {
        made.batches.drain(..).try_for_each(|batch| it.scene.remove_batch(batch))?;
        it.scene.remove_model(made.model)
    }),
];

/// All that a user can see of a scene.
fn observe(studio: &mut Studio, made: &Made) -> TestResult<(Image, Vec<Vec<Tile>>)> {
    let instances =
        made.batches.iter().map(|&batch| studio.scene.read(batch)).collect::<Result<_>>()?;
    Ok((studio.shoot()?, instances))
}

/// Runs `step` with `fault` planted, and says whether that made it fail.
fn fails(studio: &mut Studio, made: &mut Made, step: Step, fault: Fault, successes: u32) -> bool {
    studio.gpu.inject_fault(fault, successes);
    let result = step(studio, made);
    studio.gpu.inject_fault(fault, u32::MAX);
    match (fault, result) {
        (_, Ok(())) => false,
        (Fault::OutOfMemory, Err(Error::Device(DeviceError::OutOfMemory)))
        | (Fault::DeviceLost, Err(Error::Device(DeviceError::DeviceLost))) => true,
        (_, Err(error)) => panic!("{fault:?} gave {error:?}"),
    }
}

#[test]
fn running_out_of_memory_anywhere_leaves_the_scene_as_it_was() -> TestResult {
    by_default(|studio| {
        let (mut made, mut wanted) = (Made::default(), Vec::new());
        for (_, _, step) in JOB {
            step(studio, &mut made)?;
            wanted.push(observe(studio, &made)?);
        }
        let ids = (made.model.number(), made.glass.number());

        *studio = Studio::new(&studio.gpu)?;
        let (mut made, mut failures) = (Made::default(), 0);
        for (number, &(name, checked, step)) in JOB.iter().enumerate() {
            let (mut successes, mut held) = (0, 0);
            while fails(studio, &mut made, step, Fault::OutOfMemory, successes) {
                println!("{name}, after {successes} successes");
                if checked && number > 0 {
                    let ((picture, instances), before) =
                        (observe(studio, &made)?, &wanted[number - 1]);
                    assert_same(&picture, &before.0);
                    assert!(instances.iter().zip(&before.1).all(|(now, then)| now == then));
                }
                // Memory that the step got and kept is one allocation fewer next time.
                studio.gpu.finish()?;
                let now = bytes_in_use(&studio.gpu)?;
                (successes, held, failures) =
                    (successes + u32::from(now <= held), held.max(now), failures + 1);
                assert!(failures < 2000, "each failure takes more memory");
            }
            // A frame now would do the next step's work.
            if JOB.get(number + 1).is_none_or(|next| next.1) {
                let (picture, instances) = observe(studio, &made)?;
                assert_same(&picture, &wanted[number].0);
                assert!(instances == wanted[number].1, "after {name}");
            }
        }
        assert!(failures > 100, "only {failures} calls failed");
        assert_eq!((made.model.number(), made.glass.number()), ids, "failures left rows behind");
        Ok(())
    })
}

/// Loses a new device after each of `points` successes in turn, until the job gets through.
fn lose_the_device(points: impl Iterator<Item = u32>) -> TestResult {
    let whole: Step = |studio, made| JOB.iter().try_for_each(|(_, _, step)| step(studio, made));
    for successes in points {
        let mut lost = false;
        by_default(|studio| {
            let made = &mut Made::default();
            lost = fails(studio, made, whole, Fault::DeviceLost, successes);
            let edit: Step = |it, made| it.scene.write(made.batches[0], 0, &tiles(1, 0.0));
            let steps = [draw, add_scenery].into_iter().chain(made.batches.first().map(|_| edit));
            for step in steps {
                assert_eq!(fails(studio, made, step, Fault::DeviceLost, u32::MAX), lost);
            }
            Ok(())
        })?;
        if !lost {
            break;
        }
    }
    Ok(())
}

#[test]
fn a_lost_device_fails_every_later_call_and_the_scene_can_be_dropped() -> TestResult {
    alone(|| lose_the_device((0..64).step_by(9)))
}

#[test]
#[ignore = "takes minutes"]
fn a_device_can_be_lost_at_any_point() -> TestResult {
    alone(|| lose_the_device(0..))
}
