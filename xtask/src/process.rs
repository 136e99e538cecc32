//! Running other programs.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The cargo that started us, running a subcommand on this workspace from the caller's folder, so
/// that relative paths among the caller's arguments keep their meaning.
pub fn cargo(subcommand: &str) -> Command {
    cargo_in(&crate::root(), subcommand)
}

/// Like [`cargo`], on the package in `folder`.
pub fn cargo_in(folder: &Path, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// What the command prints to standard output. Its errors go to ours.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
