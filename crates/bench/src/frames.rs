//! Times frames by the wall clock, with two in flight.

use std::time::Instant;

use bench_shared::timing::{self, milliseconds};
use bench_shared::{FRAME_TIME, Row, SIZE};
use massdraw::{Commands, Gpu, Image, Scene, View, ViewSettings};
use massdraw_device::FramesInFlight;
use serde_json::Value;

use crate::Result;
use crate::scenes::Script;
use crate::trial::with_memory;

/// Times the frames that `record` gives, of a scene whose making began at `start`.
pub fn time(
    gpu: &Gpu,
    start: Instant,
    mut record: impl FnMut() -> Result<Commands>,
) -> Result<Row> {
    record()?.submit()?.wait()?;
    let first_frame_ms = milliseconds(start.elapsed());
    let mut in_flight = FramesInFlight::for_timing(gpu, 2);
    let mut frame = || -> Result<_> {
        let (ticket, submitted) = (record()?.submit()?, Instant::now());
        in_flight.push(ticket)?;
        Ok(submitted)
    };
    let row = timing::rounds(10, || timing::by_wall_clock(&mut frame))?;
    with_memory(gpu, Row { first_frame_ms, ..row })
}

/// A scene's row, and its last picture.
pub fn of_scene(
    gpu: &Gpu,
    build: impl FnOnce(&mut Scene) -> Result<Script>,
    configure: fn(&mut ViewSettings),
) -> Result<(Row, Image)> {
    let start = Instant::now();
    let (mut scene, mut view) = (Scene::new(gpu)?, View::new(gpu, SIZE)?);
    configure(&mut view.settings);
    let Script { camera, mut update } = build(&mut scene)?;
    let mut frame = |view: &mut View| -> Result<_> {
        scene.time += FRAME_TIME;
        let mut commands = gpu.commands()?;
        update(&mut commands, &mut scene)?;
        view.render(&mut commands, &scene, &camera(scene.time))?;
        Ok(commands)
    };
    let mut row = time(gpu, start, || frame(&mut view))?;

    view.settings.time_passes = true;
    let mut commands = frame(&mut view)?;
    let statistics = view.statistics(&mut commands)?;
    commands.submit()?;
    let (statistics, picture) = (statistics.wait()?, view.read()?);
    row.note("visible", statistics.visible);
    row.note("draw_calls", statistics.draw_calls);
    let passes = view.pass_times()?;
    row.note(
        "gpu_pass_ms",
        passes.iter().map(|it| (it.name, milliseconds(it.time))).collect::<Value>(),
    );
    Ok((row, picture))
}
