//! Times Bevy on the benchmark's scenes. `docs/peers.md` gives the method.

mod lambert;
mod measure;
mod pacing;
mod picture;
mod placement;
mod scenes;
mod settings;
mod solids;
mod sprites;
mod tagged;
mod trial;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

use crate::scenes::{Benchmark, SCENES};
use crate::settings::Settings;
use crate::trial::Trial;

/// Times Bevy at 1920x1080 under several settings, and reports the best.
#[derive(Parser)]
struct Arguments {
    /// Scenes, each as NAME or NAME:COUNT[,COUNT...]. All of them at their usual counts by default.
    scenes: Vec<String>,
    /// Settings to try in place of the scene's own, such as `gpu-culling+occlusion,default`.
    #[arg(long, value_delimiter = ',')]
    settings: Vec<Settings>,
    /// Tries only the first settings of each scene, which are the likeliest to win.
    #[arg(long)]
    quick: bool,
    /// The seconds after which a trial is ended.
    #[arg(long, default_value_t = 60)]
    time_limit: u64,
    /// Where to write the rows as JSON.
    #[arg(long)]
    json: Option<PathBuf>,
    /// A folder for a picture of each row.
    #[arg(long)]
    pictures: Option<PathBuf>,
}

fn main() -> Result<()> {
    if std::env::args().nth(1).as_deref() == Some(trial::FLAG) {
        return Trial::parse_from(std::env::args_os().skip(1)).run_here();
    }
    let arguments = Arguments::parse();
    let cases = cases(&arguments.scenes)?;
    if let Some(folder) = &arguments.pictures {
        std::fs::create_dir_all(folder)?;
    }
    let mut rows = Vec::new();
    for &(scene, count) in &cases {
        rows.extend(best_row(scene, count, &arguments));
        // Written after each row, since a whole run is long enough to be interrupted.
        if let Some(path) = &arguments.json {
            std::fs::write(path, serde_json::to_string_pretty(&rows)?)?;
        }
    }
    ensure!(rows.len() == cases.len(), "every trial of some scene failed");
    Ok(())
}

fn cases(wanted: &[String]) -> Result<Vec<(&'static Benchmark, usize)>> {
    let all: Vec<_> = SCENES.iter().map(|scene| scene.name.to_owned()).collect();
    let mut cases = Vec::new();
    for text in if wanted.is_empty() { &all } else { wanted } {
        let (name, counts) =
            text.split_once(':').map_or((&text[..], None), |it| (it.0, Some(it.1)));
        let scene = scenes::named(name)?;
        let counts = counts
            .map_or(Ok(scene.counts.to_vec()), |it| it.split(',').map(str::parse).collect())
            .with_context(|| format!("a count in {text}"))?;
        cases.extend(counts.into_iter().map(|count| (scene, count)));
    }
    Ok(cases)
}

/// The row of the fastest trial, with the time or the failure of each under `tried`.
fn best_row(scene: &Benchmark, count: usize, arguments: &Arguments) -> Option<Value> {
    let mut candidates = arguments.settings.clone();
    if candidates.is_empty() {
        candidates = scene.candidates.iter().map(|it| Settings(it.to_vec())).collect();
    }
    if arguments.quick {
        candidates.truncate(1);
    }
    let (mut best, mut tried) = (None::<Value>, serde_json::Map::new());
    for settings in candidates {
        let name = settings.to_string();
        let trial = Trial {
            scene: scene.name.to_owned(),
            count,
            settings,
            picture: (arguments.pictures.as_ref())
                .map(|folder| folder.join(format!("{}-{count}-bevy.png", scene.name))),
            to_beat: best.as_ref().and_then(|row| row["ms"].as_f64()),
        };
        print!("{:<16} {count:>10} {name:<52} ", scene.name);
        match trial.run_apart(Duration::from_secs(arguments.time_limit)) {
            Ok(row) => {
                println!("{}", summary(&row));
                tried.insert(name, row["ms"].clone());
                if trial.is_won_by(&row) {
                    best = Some(row);
                }
            }
            Err(error) => {
                println!("{error}");
                tried.insert(name, error.to_string().into());
            }
        }
    }
    best.map(|mut row| {
        row["tried"] = tried.into();
        row
    })
}

fn summary(row: &Value) -> String {
    let number = |key: &str| row[key].as_f64().unwrap_or(f64::NAN);
    format!(
        "{:8.3} ms  mean {:8.3}  p99 {:8.3}  cpu {:8.3}  first {:5.0}  host {:5.0} MB  covered {:.4}",
        number("ms"),
        number("mean_ms"),
        number("p99_ms"),
        number("cpu_ms"),
        number("first_frame_ms"),
        number("host_bytes") / 1e6,
        number("covered"),
    )
}
