//! `cargo xtask test`: every test, on any machine.

use anyhow::{Context, Result};

use crate::{build_shaders, prerequisites, process};

const MODELS_VARIABLE: &str = "MASSDRAW_MODELS";

#[derive(clap::Args)]
pub struct Args {
    /// Passed on to `cargo test --workspace`
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    prerequisites::install(prerequisites::FOR_TESTS)?;
    build_shaders::check()?;

    let mut command = process::cargo("test");
    command.arg("--workspace");
    // clap swallows a leading `--`, which cargo needs to tell the tests' flags from its own.
    command.args(std::env::args().nth(2).filter(|first| first == "--"));
    command.args(&args.arguments);
    match models_folder()? {
        // Absolute, because each package's tests run in its own folder.
        Some(folder) => _ = command.env(MODELS_VARIABLE, folder),
        None => {
            eprintln!("{MODELS_VARIABLE} is not set, so tests of real model files are skipped.")
        }
    }
    process::run(&mut command)
}

/// The folder of real model files that tests read, if the user named one.
pub fn models_folder() -> Result<Option<std::path::PathBuf>> {
    let folder = std::env::var_os(MODELS_VARIABLE).map(std::fs::canonicalize).transpose();
    folder.with_context(|| format!("{MODELS_VARIABLE} names no folder"))
}
