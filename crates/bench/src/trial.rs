//! Times massdraw in this process.

use std::process::ExitCode;

use bench_shared::{Case, Row, Trial, timing};
use massdraw::{Gpu, Raster, Storage, ViewSettings};

use crate::catalogue::{self, Work};
use crate::{Result, frames, primitives, scenes};

/// The first argument of a trial's process.
pub const FLAG: &str = "--trial";
/// The settings that draw the cloud without the renderer.
pub const BARE_DRAW: &str = "bare-draw";
/// The settings that give a primitive its count on the GPU.
pub const GPU_COUNT: &str = "gpu-count";

/// A way of drawing a scene: its name, where it keeps instances, and what it changes in the view.
type Way = (&'static str, Storage, fn(&mut ViewSettings));

pub const WAYS_TO_DRAW: &[Way] = &[
    ("default", Storage::Buffer, |_| {}),
    ("texture", Storage::Texture, |_| {}),
    ("hardware", Storage::Buffer, |it| it.raster = Raster::Hardware),
    ("compute", Storage::Buffer, |it| it.raster = Raster::Compute),
    ("no-occlusion", Storage::Buffer, |it| it.occlusion_culling = false),
    ("no-lod", Storage::Buffer, |it| it.lod_error = 0.0),
];

pub fn run(trial: &Trial) -> Result<ExitCode> {
    let gpu = Gpu::new()?;
    Ok(trial.run(|case| {
        // Frees what the last case dropped.
        gpu.finish()?;
        measure(&gpu, trial, case).map(|row| Row { device: gpu.adapter().name.clone(), ..row })
    }))
}

fn measure(gpu: &Gpu, trial: &Trial, &Case { ref scene, count }: &Case) -> Result<Row> {
    let (row, picture) = match (catalogue::named(scene)?.work, trial.settings.as_str()) {
        (Work::Rounds(build), _) => {
            let mut round = build(gpu, count)?;
            let row = timing::rounds(1, || timing::by_wall_clock(&mut round))?;
            return with_memory(gpu, row);
        }
        (Work::Primitive(primitive), settings) => {
            return primitives::measure(gpu, primitive, count, settings == GPU_COUNT);
        }
        (Work::Frames(_), BARE_DRAW) => scenes::bare::measure(gpu, count)?,
        (Work::Frames(build), settings) => {
            let way = WAYS_TO_DRAW.iter().find(|it| it.0 == settings);
            let &(_, storage, configure) = way.ok_or(format!("no settings {settings}"))?;
            frames::of_scene(gpu, |scene| build(scene, storage, count), configure)?
        }
    };
    if let Some(path) = &trial.picture {
        picture.save_png(path)?;
    }
    Ok(row)
}

/// Adds the GPU memory that is in use once all work has finished.
pub fn with_memory(gpu: &Gpu, row: Row) -> Result<Row> {
    gpu.finish()?;
    Ok(Row { gpu_bytes: Some(massdraw::bytes_in_use(gpu)?), ..row })
}
