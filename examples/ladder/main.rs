//! The same moving cubes, drawn in four ways that each leave less to the CPU.

mod cubes;

use std::process::ExitCode;

use clap::Parser;
use glam::{Vec3, vec3};
use massdraw::Buffer;
use massdraw::gpgpu::ComputeShader;
use massdraw_viewer::{Flags, Orbit, Report, Result, Viewer};

use crate::cubes::{Cubes, Draws};

/// The same moving cubes, drawn in four ways that each leave less to the CPU
#[derive(Parser)]
struct Args {
    /// Run only this rung
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=4))]
    rung: Option<u8>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq)]
enum Motion {
    /// The CPU moves the cubes, and uploads them.
    Cpu,
    /// A kernel moves them. The CPU waits for them, and uploads them again.
    ReadBack,
    /// A kernel moves them, and they are drawn where they are.
    Gpu,
}

struct Rung {
    name: &'static str,
    motion: Motion,
    draws: Draws,
}

const RUNGS: [Rung; 4] = [
    Rung { name: "CPU motion, a draw each", motion: Motion::Cpu, draws: Draws::Of(1) },
    Rung { name: "kernel, readback, a draw each", motion: Motion::ReadBack, draws: Draws::Of(1) },
    // Unity's `Graphics.DrawMeshInstanced` takes at most 1,023.
    Rung {
        name: "kernel, readback, draws of 1,023",
        motion: Motion::ReadBack,
        draws: Draws::Of(1023),
    },
    Rung { name: "kernel, one indirect draw", motion: Motion::Gpu, draws: Draws::Indirect },
];
/// How long each rung lasts in a window, without `--frames`.
const FRAMES_PER_TURN: u64 = 240;

fn main() -> ExitCode {
    let args = Args::parse();
    let rungs = args.rung.map_or(&RUNGS[..], |rung| &RUNGS[usize::from(rung) - 1..][..1]);
    Viewer::main("ladder", &args.flags, |viewer| {
        viewer.orbit = Orbit::new(vec3(-150.0, 250.0, 800.0), vec3(700.0, 0.0, 0.0));
        loop {
            let mut reports = Vec::new();
            for rung in rungs {
                if !viewer.is_closing() {
                    reports.push((rung.name, climb(viewer, rung)?));
                }
            }
            print_table(&reports);
            if viewer.frames().is_some() || viewer.is_closing() {
                return viewer.save(&to_json(&reports));
            }
        }
    })
}

fn climb(viewer: &mut Viewer, rung: &Rung) -> Result<Report> {
    let (gpu, count) = (viewer.gpu.clone(), viewer.instances(16_384, 16_384));
    let (moved, uploaded) = (Buffer::zeroed(&gpu, count)?, Buffer::zeroed(&gpu, count)?);
    let mut positions: Vec<_> = (0..count).map(|i| vec3(2.0 * i as f32, 0.0, 0.0)).collect();
    moved.write(0, &positions)?;
    let shader =
        ComputeShader::from_source(&gpu, "motion.compute", include_str!("motion.compute"))?;
    let mut kernel = shader.kernel("CSMain")?;
    kernel.set_buffer("Positions", &moved)?;
    let mut cubes = Cubes::new(&gpu, count)?;

    viewer.set_title(&format!("ladder: {}", rung.name));
    viewer.measure(viewer.frames().or(Some(FRAMES_PER_TURN)), |frame| {
        if rung.motion == Motion::Cpu {
            positions.iter_mut().for_each(|position| *position = step(*position, frame.time));
            uploaded.write(0, &positions)?;
        } else {
            kernel.set("Time", frame.time)?.dispatch_threads(frame.commands, count)?;
        }
        if rung.motion == Motion::ReadBack {
            let readback = moved.read_later(frame.commands)?;
            frame.stall()?;
            uploaded.write(0, readback.wait()?)?;
        }
        let through_cpu = rung.motion != Motion::Gpu;
        cubes.draw(frame, if through_cpu { &uploaded } else { &moved }, rung.draws, through_cpu)
    })
}

/// The CPU's twin of `motion.compute`.
fn step(Vec3 { x, y, z }: Vec3, time: f32) -> Vec3 {
    vec3(
        x,
        100.0 * ((x / 500.0 + time).tan() - (x / 10.0 + z / 200.0 + time).cos()),
        200.0 * (x / 10.0 + y / 200.0 - time).sin(),
    )
}

fn print_table(reports: &[(&str, Report)]) {
    println!(
        "{:34}{:>11}{:>10}{:>10}{:>10}{:>9}",
        "rung", "draw calls", "CPU ms", "GPU ms", "frame ms", "fps"
    );
    for (name, Report { statistics, timings, .. }) in reports {
        let [cpu, gpu, frame] =
            [timings.cpu(), timings.gpu, timings.frame].map(|time| time.as_secs_f64() * 1e3);
        let (calls, fps) = (statistics.draw_calls, timings.fps());
        println!("{name:34}{calls:11}{cpu:10.3}{gpu:10.3}{frame:10.3}{fps:9.1}");
    }
}

/// The last rung's fields, and a list of every rung's.
fn to_json(reports: &[(&str, Report)]) -> serde_json::Value {
    let named = |(name, report): &(&str, Report)| {
        let mut json = report.to_json();
        json["name"] = (*name).into();
        json
    };
    let mut json = reports.last().map(named).unwrap_or_default();
    json["rungs"] = reports.iter().map(named).collect();
    json
}
