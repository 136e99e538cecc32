//! massdraw in an application that owns its window and its loop, and adds a pass of its own.

mod app;
mod frames;
mod overlay;
mod world;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use massdraw::{Gpu, GpuOptions};
use massdraw_device::FramesInFlight;

use crate::frames::Frames;
use crate::world::World;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// massdraw in an application that owns its window and its loop
#[derive(Parser)]
struct Args {
    /// Start without waiting for the display; the V key switches
    #[arg(long)]
    no_vsync: bool,
    /// Draw without a window
    #[arg(long)]
    headless: bool,
    /// Stop after this many frames (60 if headless)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// The size of the picture or window
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "1280x720")]
    size: [u32; 2],
    /// Save the last frame
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Save the statistics and timings
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// How many cubes to draw
    #[arg(long, value_name = "N", default_value_t = 4096)]
    instances: usize,
    /// Where they are kept
    #[arg(long, value_parser = ["buffer", "texture"], default_value = "buffer")]
    storage: String,
    /// Which rasteriser draws
    #[arg(long, value_parser = ["auto", "hardware", "compute"], default_value = "auto")]
    raster: String,
    /// Draw cubes that cannot show, too
    #[arg(long)]
    no_cull: bool,
    /// A part of the name of the GPU to use
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

fn main() -> ExitCode {
    let Err(error) = run(&Args::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run(args: &Args) -> Result {
    let defaults = GpuOptions::default();
    let gpu =
        Gpu::with(&GpuOptions { adapter: args.adapter.clone().or(defaults.adapter), ..defaults })?;
    let mut frames = Frames::new(&gpu, World::new(&gpu, args)?);
    if args.headless {
        let mut in_flight = FramesInFlight::new(2);
        for number in 0..args.frames.unwrap_or(60) {
            in_flight
                .push(frames.draw(number as f32 / 60.0, |commands, _| Ok(commands.submit()?))?)?;
        }
    } else {
        app::run(&gpu, args, &mut frames)?;
    }
    frames.save(args)?;

    let log = gpu.validation_log().clone();
    drop((frames, gpu));
    if log.take().is_empty() { Ok(()) } else { Err("the validation layer found faults".into()) }
}

fn parse_size(text: &str) -> std::result::Result<[u32; 2], &'static str> {
    match text.split_once('x').map(|(width, height)| (width.parse(), height.parse())) {
        Some((Ok(width @ 1..), Ok(height @ 1..))) => Ok([width, height]),
        _ => Err("give a width and a height, as in 1920x1080"),
    }
}
