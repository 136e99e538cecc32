//! `cargo xtask bench`: the benchmark and its peers, built for speed.

use std::path::PathBuf;

use anyhow::Result;

use crate::bundle::build_release;
use crate::prerequisites::{self, DRIVER, LOADER, SHADERC};
use crate::{files, process};

/// The benchmark compiles it on the machine that has the GPU.
pub const CUDA_PEER: &str = "peers/cub/cub-peer.cu";

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    /// Passed on to the benchmark
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    prerequisites::install(&[LOADER, DRIVER, SHADERC])?;
    let mut command = process::cargo("run");
    if args.arguments.iter().any(|it| it == "--peers") {
        let (_, program) = &build_peers()?[0];
        files::copy(&crate::root().join(CUDA_PEER), &program.with_file_name("cub-peer.cu"))?;
        command.env("MASSDRAW_PEERS", program.with_file_name(""));
    }
    process::run(
        command.args(["--release", "--package=massdraw-bench", "--"]).args(&args.arguments),
    )
}

/// Each Rust peer's name, and where cargo put it.
pub fn build_peers() -> Result<Vec<(String, PathBuf)>> {
    let mut programs = Vec::new();
    // One at a time, so that none is built with features that only another wants.
    for package in ["bevy-peer", "lampshade-peer", "wgpu-peer"] {
        let mut command = process::cargo_in(&crate::root().join("peers"), "build");
        programs.extend(build_release(command.args(["--package", package]))?);
    }
    Ok(programs)
}
