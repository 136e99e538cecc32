//! `cargo xtask bench`: the benchmark, built for speed.

use anyhow::Result;

use crate::prerequisites::{self, DRIVER, LOADER, SHADERC};
use crate::process;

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
    process::run(
        command.args(["--release", "--package=massdraw-bench", "--"]).args(&args.arguments),
    )
}
