//! Times work by the wall clock.

use std::time::{Duration, Instant};

use massdraw::{Gpu, Image, Scene, View, ViewSettings};
use massdraw_device::FramesInFlight;
use serde_json::{Value, json};

use crate::Result;
use crate::scenes::Script;

const SIZE: [u32; 2] = [1920, 1080];
/// The warm-up and the timing each end after this many rounds, or this long and ten rounds.
const ROUNDS: usize = 300;
const LONGEST: Duration = Duration::from_millis(400);

/// Times `round`, which returns when its work was submitted. Gives the start of a row.
pub fn rounds(mut round: impl FnMut() -> Result<Instant>) -> Result<Value> {
    let (mut whole, mut cpu) = (Vec::new(), Vec::new());
    for _warm_up_then_timed in 0..2 {
        (whole, cpu) = (Vec::new(), Vec::new());
        let start = Instant::now();
        while whole.len() < ROUNDS && (whole.len() < 10 || start.elapsed() < LONGEST) {
            let start = Instant::now();
            cpu.push(round()? - start);
            whole.push(start.elapsed());
        }
    }
    whole.sort();
    cpu.sort();
    let percentile =
        |sorted: &[Duration], percent| milliseconds(sorted[(sorted.len() - 1) * percent / 100]);
    Ok(
        json!({ "ms": percentile(&whole, 50), "p99_ms": percentile(&whole, 99), "cpu_ms": percentile(&cpu, 50) }),
    )
}

/// Times a scene's frames, with two in flight. Gives the start of a row, and the last picture.
pub fn frames(
    gpu: &Gpu,
    build: impl FnOnce(&mut Scene) -> Result<Script>,
    configure: fn(&mut ViewSettings),
) -> Result<(Value, Image)> {
    gpu.finish()?;
    let start = Instant::now();
    let (mut scene, mut view) = (Scene::new(gpu)?, View::new(gpu, SIZE)?);
    configure(&mut view.settings);
    let Script { camera, mut update } = build(&mut scene)?;
    let mut frame = |view: &mut View| -> Result<_> {
        scene.time += 1.0 / 60.0;
        let mut commands = gpu.commands()?;
        update(&mut commands, &mut scene)?;
        view.render(&mut commands, &scene, &camera)?;
        Ok(commands)
    };
    frame(&mut view)?.submit()?.wait()?;
    let (first_frame, mut in_flight) = (start.elapsed(), FramesInFlight::for_timing(gpu, 2));
    let mut row = rounds(|| {
        let (ticket, submitted) = (frame(&mut view)?.submit()?, Instant::now());
        in_flight.push(ticket)?;
        Ok(submitted)
    })?;

    view.settings.time_passes = true;
    let mut commands = frame(&mut view)?;
    let statistics = view.statistics(&mut commands)?;
    commands.submit()?;
    let (statistics, picture) = (statistics.wait()?, view.read()?);
    gpu.finish()?;
    row["first_frame_ms"] = milliseconds(first_frame).into();
    row["gpu_bytes"] = massdraw::bytes_in_use(gpu)?.into();
    (row["visible"], row["draw_calls"]) = (statistics.visible.into(), statistics.draw_calls.into());
    row["gpu_pass_ms"] =
        view.pass_times()?.iter().map(|it| (it.name, milliseconds(it.time))).collect();
    Ok((row, picture))
}

/// To the microsecond.
fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
