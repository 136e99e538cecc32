//! Times wgpu on small dispatches and on transfers. `docs/peers.md` says what each scene does.

mod gpu;
mod scenes;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;

use crate::gpu::Gpu;
use crate::scenes::{Round, SCENES};

/// The warm-up and the timing each end after this many rounds, or this long and ten rounds.
const ROUNDS: usize = 300;
const LONGEST: Duration = Duration::from_millis(400);

/// Times dispatches and transfers with wgpu.
#[derive(Parser)]
struct Arguments {
    /// Scenes, each as NAME or NAME:COUNT[,COUNT...]. All of them at their usual counts by default.
    scenes: Vec<String>,
    /// Where to write the rows as JSON.
    #[arg(long)]
    json: Option<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let all: Vec<_> = SCENES.iter().map(|scene| scene.name.to_owned()).collect();
    let (gpu, mut rows) = (Gpu::new()?, Vec::new());
    for text in if arguments.scenes.is_empty() { &all } else { &arguments.scenes } {
        let (name, counts) =
            text.split_once(':').map_or((&text[..], None), |it| (it.0, Some(it.1)));
        let scene = (SCENES.iter().find(|it| it.name == name))
            .with_context(|| format!("no scene {name}; there are {all:?}"))?;
        let counts = counts
            .map_or(Ok(scene.counts.to_vec()), |it| it.split(',').map(str::parse).collect())
            .with_context(|| format!("a count in {text}"))?;
        for count in counts {
            let (whole, cpu) = measure((scene.build)(&gpu, count)?)?;
            let (ms, p99_ms) = (percentile(&whole, 50), percentile(&whole, 99));
            let cpu_ms = percentile(&cpu, 50);
            println!("{name:<18} {count:>10} wgpu {ms:9.3} ms  p99 {p99_ms:9.3}  cpu {cpu_ms:9.3}");
            rows.push(serde_json::json!({
                "device": gpu.name, "scene": name, "instances": count, "contender": "wgpu",
                "ms": ms, "p99_ms": p99_ms, "cpu_ms": cpu_ms,
            }));
        }
    }
    if let Some(path) = &arguments.json {
        std::fs::write(path, serde_json::to_string_pretty(&rows)?)?;
    }
    Ok(())
}

/// The times of whole rounds, and of their parts up to the submit. Each sorted.
fn measure(mut round: Round<'_>) -> Result<(Vec<Duration>, Vec<Duration>)> {
    let (mut whole, mut cpu) = (Vec::new(), Vec::new());
    for _warm_up_then_timed in 0..2 {
        (whole, cpu) = (Vec::new(), Vec::new());
        let start = Instant::now();
        while whole.len() < ROUNDS && (whole.len() < 10 || start.elapsed() < LONGEST) {
            let start = Instant::now();
            let submitted = round()?;
            whole.push(start.elapsed());
            cpu.push(submitted - start);
        }
    }
    whole.sort();
    cpu.sort();
    Ok((whole, cpu))
}

fn percentile(sorted: &[Duration], percent: usize) -> f64 {
    sorted[(sorted.len() - 1) * percent / 100].as_secs_f64() * 1e3
}
