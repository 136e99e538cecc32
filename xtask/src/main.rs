//! The project's commands, run as `cargo xtask <command>`. It builds without native libraries,
//! because installing them is one of its jobs.

mod bench;
mod build_shaders;
mod bundle;
mod check_install;
mod demo;
mod files;
mod prerequisites;
mod process;
mod system;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The project's commands")]
enum Task {
    /// Run the `swarm` example; without a display, write target/demo.png
    Demo(demo::Args),
    /// Check the generated shaders, then run every test
    Test(test::Args),
    /// Time massdraw, and with --peers the alternatives to it
    Bench(bench::Args),
    /// Compile shaders/ into each crate's generated/ folder
    BuildShaders(build_shaders::Args),
    /// Make a folder of release binaries that runs on a machine without Rust
    Bundle(bundle::Args),
    /// Build and run the documentation's programs outside the checkout, from packages and from git
    CheckInstall,
    /// Install the system packages that building and testing need
    Prerequisites,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Demo(args) => demo::run(&args),
        Task::Test(args) => test::run(&args),
        Task::Bench(args) => bench::run(&args),
        Task::BuildShaders(args) => build_shaders::run(&args),
        Task::Bundle(args) => bundle::run(&args),
        Task::CheckInstall => check_install::run(),
        Task::Prerequisites => prerequisites::install(prerequisites::FOR_TESTS),
    };
    if let Err(error) = result {
        eprintln!("Error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// The workspace's folder.
fn root() -> PathBuf {
    // Cargo's value at run time stays right when checkouts move or share a target folder.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR");
    let mut folder = PathBuf::from(xtask.unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder
}
