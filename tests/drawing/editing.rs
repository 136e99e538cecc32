//! Handles, and adding, hiding and removing instances.

use massdraw::glam::{Vec3, vec3};
use massdraw::{Error, Handle, ModelId, Scaled, Scene};

use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

fn square(x: f32, scale: f32) -> Scaled {
    Scaled { position: Vec3::X * x, scale }
}

#[test]
fn handles_survive_removal_and_growth_and_a_removed_one_is_refused() -> TestResult {
    on_every_path(|studio| {
        let batch = studio.quads(flat(RED), &[])?;
        let a = studio.scene.add(batch, square(-20.0, 2.0))?;
        let b = studio.scene.add(batch, square(0.0, 4.0))?;
        let c = studio.scene.add(batch, square(20.0, 8.0))?;
        studio.scene.remove(b)?;
        studio.scene.set_hidden(a, true)?;
        studio.scene.extend(batch, &vec![square(500.0, 1.0); 10_000])?;
        assert_eq!(count(&studio.shoot()?, RED), 64);
        assert_eq!(studio.scene.read(batch)?[c.index()], square(20.0, 8.0));

        let heir = studio.scene.add(batch, square(0.0, 6.0))?;
        assert_eq!(heir.index(), b.index());
        assert!(matches!(studio.scene.set(b, square(0.0, 30.0)), Err(Error::StaleHandle)));
        assert!(matches!(studio.scene.remove(b), Err(Error::StaleHandle)));
        studio.scene.set_hidden(a, false)?;
        studio.scene.set(c, square(20.0, 10.0))?;
        assert_eq!(count(&studio.shoot()?, RED), 4 + 36 + 100);
        assert_eq!(studio.scene.instance_count(batch)?, 10_003);

        assert!(matches!(
            Scene::new(&studio.gpu)?.set(c, square(0.0, 1.0)),
            Err(Error::UnknownBatch)
        ));
        studio.scene.remove_batch(batch)?;
        assert!(matches!(studio.scene.remove(c), Err(Error::UnknownBatch)));
        Ok(())
    })
}

#[test]
fn random_edits_match_a_cpu_model() -> TestResult {
    on_every_path(|studio| {
        let (random, batch) =
            (&mut fastrand::Rng::with_seed(6), studio.quads::<Vec3>(flat(WHITE), &[])?);
        let mut model: Vec<(Handle<Vec3>, [u32; 2], bool)> = Vec::new();
        for step in 1..=3000 {
            let pixel = [random.u32(..EDGE), random.u32(..EDGE)];
            let position = vec3(pixel[0] as f32 - 31.5, 31.5 - pixel[1] as f32, 0.0);
            let chosen = random.usize(..model.len().max(1));
            match (random.u8(..5), model.get_mut(chosen)) {
                (0, Some(_)) => studio.scene.remove(model.swap_remove(chosen).0)?,
                (1, Some((handle, _, hidden))) => {
                    *hidden = !*hidden;
                    studio.scene.set_hidden(*handle, *hidden)?;
                }
                (2, Some((handle, place, _))) => {
                    *place = pixel;
                    studio.scene.set(*handle, position)?;
                }
                _ => model.push((studio.scene.add(batch, position)?, pixel, false)),
            }
            if step % 500 == 0 {
                let shown =
                    |x, y| model.iter().any(|(_, place, hidden)| *place == [x, y] && !hidden);
                assert_same(
                    &studio.shoot()?,
                    &massdraw::Image::from_fn(
                        [EDGE; 2],
                        |x, y| if shown(x, y) { WHITE } else { BLACK },
                    ),
                );
            }
        }
        Ok(())
    })
}

#[test]
fn a_parallel_fill_puts_each_instance_in_its_place() -> TestResult {
    on_every_path(|studio| {
        // More than one piece of staging memory, and a last row that is not full.
        let make = |index: usize| vec3(index as f32, -1.0, 2.0);
        let batch = studio.scene.add_zeroed_batch(studio.storage, ModelId::QUAD, 750_001)?;
        studio.scene.fill(batch, make)?;
        studio.scene.write(batch, 4000, &[Vec3::ONE; 9000])?;
        let wanted = (0..750_001)
            .map(|index| if (4000..13_000).contains(&index) { Vec3::ONE } else { make(index) });
        assert!(studio.scene.read(batch)?.into_iter().eq(wanted));
        assert!(matches!(
            studio.scene.write(batch, 750_000, &[Vec3::ONE; 2]),
            Err(Error::NoSuchInstance { .. })
        ));
        Ok(())
    })
}

#[test]
fn a_frame_that_is_dropped_loses_nothing() -> TestResult {
    on_every_path(|studio| {
        let mut instances = vec![square(500.0, 1.0); 5000];
        instances[4999] = square(0.0, 4.0);
        studio.quads(flat(RED), &instances)?;
        studio.quads(flat(GREEN).blended(massdraw::Blend::ALPHA), &[square(20.0, 2.0)])?;
        studio.view.render(&mut studio.gpu.commands()?, &studio.scene, &studio.camera)?;
        let picture = studio.shoot()?;
        assert_eq!((count(&picture, RED), count(&picture, GREEN)), (16, 4));
        Ok(())
    })
}
