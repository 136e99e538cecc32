//! Times massdraw and its peers. `docs/performance.md` gives the method and the figures.
//!
//! The `driver` starts a process for each trial: a peer, or this program with `--trial`.

mod catalogue;
mod driver;
mod features;
mod frames;
mod primitives;
mod report;
mod scenes;
mod transfers;
mod trial;

use std::path::PathBuf;
use std::process::ExitCode;

use bench_shared::Trial;
use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Times massdraw, and with --peers the alternatives to it.
#[derive(Parser)]
struct Arguments {
    /// Suites (drawing, transfers, primitives, features) or scenes, each scene as NAME or
    /// NAME:COUNT[,COUNT...]. Everything by default.
    #[arg(value_name = "SUITE|SCENE")]
    wanted: Vec<String>,
    /// Times Bevy, wgpu, Lampshade and CUB too, each under several settings, and keeps the best.
    #[arg(long)]
    peers: bool,
    /// Tries only the settings that a peer last won with.
    #[arg(long, requires = "peers")]
    quick: bool,
    /// Tries these settings of a peer in place of its own, such as `gpu-culling+occlusion,default`.
    #[arg(long, value_delimiter = ',', requires = "peers", conflicts_with = "quick")]
    settings: Vec<String>,
    /// More ways to time massdraw: hardware, compute, texture, no-occlusion, no-lod, gpu-count.
    #[arg(long, value_delimiter = ',')]
    also: Vec<String>,
    /// Times only these of the contenders, such as `massdraw,bevy`.
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// Lowers every larger count to this, for a small device.
    #[arg(long, value_name = "COUNT")]
    at_most: Option<std::num::NonZeroUsize>,
    /// Gives every trial an empty cache of shaders and pipelines, not just the first.
    #[arg(long)]
    cold: bool,
    /// After how long a trial that has finished no further row is ended.
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    time_limit: u64,
    /// Prints each row whole, with the GPU time of each pass.
    #[arg(long)]
    passes: bool,
    /// Where to save a picture of each row that draws.
    #[arg(long, value_name = "FOLDER")]
    pictures: Option<PathBuf>,
    /// Takes the rows from these files, and times nothing.
    #[arg(long, value_name = "JSON", num_args = 1.., conflicts_with_all = ["wanted", "peers"])]
    from: Vec<PathBuf>,
    #[command(flatten)]
    files: report::Files,
}

fn main() -> ExitCode {
    let outcome = if std::env::args_os().nth(1).is_some_and(|it| it == trial::FLAG) {
        trial::run(&Trial::parse_from(std::env::args_os().skip(1)))
    } else {
        run(&Arguments::parse()).map(|()| ExitCode::SUCCESS)
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments) -> Result {
    if arguments.from.is_empty() {
        return driver::run(arguments);
    }
    let rows = arguments.from.iter().map(|path| report::read(path)).collect::<Result<Vec<_>>>()?;
    arguments.files.write(&rows.concat())
}
