//! Times massdraw on a set of scenes. `docs/performance.md` gives the method and the figures.

mod measure;
mod scenes;
mod transfers;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use massdraw::{Gpu, Raster, Storage, ViewSettings};

use crate::scenes::SCENES;
use crate::transfers::TRANSFERS;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A way of drawing a scene: its name, where it keeps instances, and what it changes in the view.
type Contender = (&'static str, Storage, fn(&mut ViewSettings));

const CONTENDERS: &[Contender] = &[
    ("massdraw", Storage::Buffer, |_| {}),
    ("massdraw-texture", Storage::Texture, |_| {}),
    ("massdraw-hardware", Storage::Buffer, |it| it.raster = Raster::Hardware),
    ("massdraw-compute", Storage::Buffer, |it| it.raster = Raster::Compute),
    ("massdraw-no-occlusion", Storage::Buffer, |it| it.occlusion_culling = false),
    ("massdraw-no-lod", Storage::Buffer, |it| it.lod_error = 0.0),
];

/// Times scenes at 1920x1080.
#[derive(Parser)]
struct Arguments {
    /// Scenes, each as NAME or NAME:COUNT[,COUNT...]. All of them at their usual counts by default.
    scenes: Vec<String>,
    /// What else to time besides the defaults, such as `hardware,texture`.
    #[arg(long, value_delimiter = ',')]
    also: Vec<String>,
    /// Where to write the rows as JSON.
    #[arg(long)]
    json: Option<PathBuf>,
    /// A folder for a picture of each row.
    #[arg(long)]
    pictures: Option<PathBuf>,
    /// Prints each row whole, with the GPU time of each pass.
    #[arg(long)]
    passes: bool,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result {
    let mut contenders = vec![&CONTENDERS[0]];
    for name in &arguments.also {
        let found = CONTENDERS.iter().find(|it| it.0.strip_prefix("massdraw-") == Some(name));
        contenders.push(found.ok_or_else(|| format!("no contender massdraw-{name}"))?);
    }
    let usual = || {
        SCENES.iter().map(|it| (it.name, it.counts)).chain(TRANSFERS.iter().map(|it| (it.0, it.1)))
    };
    let all: Vec<_> = usual().map(|(name, _)| name.to_owned()).collect();
    let (gpu, mut rows) = (Gpu::new()?, Vec::new());
    let mut report = |mut row: serde_json::Value, scene: &str, count: usize, contender: &str| {
        let [ms, p99, cpu] = ["ms", "p99_ms", "cpu_ms"].map(|key| row[key].to_string());
        println!("{scene:<16} {count:>10} {contender:<22} {ms:>8} ms  p99 {p99:>8}  cpu {cpu:>6}");
        if arguments.passes {
            println!("    {row}");
        }
        (row["device"], row["scene"]) = (gpu.adapter().name.as_str().into(), scene.into());
        (row["instances"], row["contender"]) = (count.into(), contender.into());
        rows.push(row);
    };
    for wanted in if arguments.scenes.is_empty() { &all } else { &arguments.scenes } {
        let (name, counts) = wanted
            .split_once(':')
            .map_or((&wanted[..], None), |(name, counts)| (name, Some(counts)));
        let (_, usual) = usual()
            .find(|it| it.0 == name)
            .ok_or_else(|| format!("no scene {name}; there are {all:?}"))?;
        for count in
            counts.map_or(Ok(usual.to_vec()), |it| it.split(',').map(str::parse).collect())?
        {
            if let Some((.., build)) = TRANSFERS.iter().find(|it| it.0 == name) {
                report(measure::rounds(build(&gpu, count)?)?, name, count, CONTENDERS[0].0);
            }
            let Some(scene) = SCENES.iter().find(|it| it.name == name) else { continue };
            for &&(contender, storage, configure) in &contenders {
                let (row, picture) =
                    measure::frames(&gpu, |it| (scene.build)(it, storage, count), configure)?;
                report(row, name, count, contender);
                if let Some(folder) = &arguments.pictures {
                    picture.save_png(folder.join(format!("{name}-{count}-{contender}.png")))?;
                }
            }
        }
    }
    if let Some(path) = &arguments.json {
        std::fs::write(path, serde_json::to_string_pretty(&rows)?)?;
    }
    Ok(())
}
