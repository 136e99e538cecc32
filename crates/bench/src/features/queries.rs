//! Questions about a cloud of so many cubes, each up to its answer.

use std::time::Instant;

use bench_shared::cloud::Cloud;
use bench_shared::{SIZE, random_for};
use massdraw::glam::Vec3;
use massdraw::{Commands, Gpu, Pending, Ray, Volume};

use super::stage::{Stage, finish};
use crate::Result;
use crate::catalogue::Round;

pub fn pick(gpu: &Gpu, count: usize) -> Result<Round> {
    let mut random = random_for(1);
    ask(gpu, count, move |stage, commands| {
        stage.view.pick(commands, &stage.scene, SIZE.map(|edge| random.u32(..edge)))
    })
}

pub fn thousand_rays(gpu: &Gpu, count: usize) -> Result<Round> {
    let point = |index| Vec3::from(Cloud::of(count).point(count + index));
    let ray =
        |index| Ray { origin: point(index), direction: point(1000 + index), reach: f32::INFINITY };
    let rays: Vec<_> = (0..1000).map(ray).collect();
    ask(gpu, count, move |stage, commands| stage.view.cast_rays(commands, &stage.scene, &rays))
}

/// A sphere that about 1,400 cubes touch.
pub fn touching(gpu: &Gpu, count: usize) -> Result<Round> {
    ask(gpu, count, |stage, commands| {
        stage.view.touching(commands, &stage.scene, Volume::Sphere(Vec3::ZERO, 20.0), 4096)
    })
}

fn ask<T>(
    gpu: &Gpu,
    count: usize,
    mut question: impl FnMut(&Stage, &mut Commands) -> massdraw::Result<Pending<T>> + 'static,
) -> Result<Round> {
    let (stage, _) = Stage::with_cubes(gpu, count)?;
    Ok(Box::new(move || -> Result<Instant> {
        let mut commands = stage.scene.gpu().commands()?;
        let answer = question(&stage, &mut commands)?;
        let submitted = finish(commands)?;
        answer.wait()?;
        Ok(submitted)
    }))
}
