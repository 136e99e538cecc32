//! `cargo xtask bundle`: a small folder that runs on a Linux machine with a GPU driver and no Rust.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::prerequisites::{self, LOADER, SHADERC, VALIDATION, XZ};
use crate::{bench, files, process, system, test};

#[derive(clap::Args)]
pub struct Args {
    /// Add the integration tests, to be run as `./run tests/NAME`
    #[arg(long)]
    tests: bool,
    /// Add the benchmark's peers, to be run as `./run bench --peers`
    #[arg(long)]
    peers: bool,
    /// Bundle this example in place of all; may be repeated
    #[arg(long = "example", value_name = "NAME")]
    examples: Vec<String>,
    /// Where to write [default: target/bundle]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "bundles are made on Linux, for Linux");
    prerequisites::install(&[LOADER, SHADERC, VALIDATION, XZ])?;
    let out = args.out.clone().unwrap_or_else(|| crate::root().join("target/bundle"));

    let staging = tempfile::tempdir()?;
    for (name, executable) in build_programs(args)? {
        let stripped = staging.path().join("bin").join(name);
        files::create_parent(&stripped)?;
        process::run(Command::new("strip").arg("-o").arg(stripped).arg(executable))?;
    }
    if args.peers {
        let source = crate::root().join(bench::CUDA_PEER);
        files::copy(&source, &staging.path().join("bin/cub-peer.cu"))?;
    }
    stage_libraries(staging.path())?;
    pack(staging.path(), &out.join("programs.tar.xz"))?;

    if let Some(models) = test::models_folder()? {
        for file in files::list(&models)? {
            files::copy(&models.join(&file), &out.join("models").join(&file))?;
        }
    }
    let script = out.join("run");
    files::write(&script, include_bytes!("bundle_run.sh"))?;
    process::run(Command::new("chmod").arg("+x").arg(&script))?;
    process::run(Command::new("du").args(["--summarize", "--human-readable"]).arg(&out))
}

/// Each program's name in the bundle, and where cargo put it.
fn build_programs(args: &Args) -> Result<Vec<(String, PathBuf)>> {
    let mut command = process::cargo("build");
    command.args(["--package=massdraw-workspace", "--package=massdraw-bench", "--bin=bench"]);
    command.args(args.examples.iter().flat_map(|name| ["--example", name]));
    command.args(args.examples.is_empty().then_some("--examples"));
    command.args(args.tests.then_some("--test=*"));
    let mut programs = build_release(&mut command)?;
    if args.peers {
        programs.extend(bench::build_peers()?);
    }
    Ok(programs)
}

/// Runs a `cargo build` for speed, and gives the name and the place of each program that it made.
pub fn build_release(command: &mut Command) -> Result<Vec<(String, PathBuf)>> {
    command.args(["--release", "--message-format=json-render-diagnostics"]);
    let mut programs = Vec::new();
    for line in process::output(command)?.lines() {
        let message: Value = serde_json::from_str(line)?;
        let target = &message["target"];
        if let (Some(name), Some(executable)) =
            (target["name"].as_str(), message["executable"].as_str())
        {
            let folder = if target["kind"][0] == "test" { "tests/" } else { "" };
            programs.push((format!("{folder}{name}"), executable.into()));
        }
    }
    ensure!(!programs.is_empty(), "{command:?} made no program");
    Ok(programs)
}

fn stage_libraries(staging: &Path) -> Result<()> {
    const LAYER: &str = "libVkLayer_khronos_validation.so";
    // Debian renames shaderc's library; other distributions keep the second name.
    let shaderc = ["libshaderc.so.1", "libshaderc_shared.so.1"];
    for (folder, names) in
        [("lib", &shaderc[..]), ("lib", &[LAYER]), ("loader", &["libvulkan.so.1"])]
    {
        let found = names.iter().find_map(|name| Some((name, system::library(name)?)));
        let (name, library) = found.with_context(|| format!("{} is not installed", names[0]))?;
        files::copy(&library, &staging.join(folder).join(name))?;
    }

    let manifest =
        system::validation_layer_manifest().context("the validation layer has no manifest")?;
    let mut manifest: Value = serde_json::from_str(&files::read_text(&manifest)?)?;
    manifest["layer"]["library_path"] = format!("../lib/{LAYER}").into();
    files::write(&staging.join("layers/validation.json"), manifest.to_string().as_bytes())
}

fn pack(staging: &Path, archive: &Path) -> Result<()> {
    // The programs share most of their code, which a wide window stores about once.
    let compressor = "--use-compress-program=xz --lzma2=preset=1,dict=64MiB";
    files::create_parent(archive)?;
    let mut tar = Command::new("tar");
    process::run(
        tar.args([compressor, "--create", "--file"])
            .arg(archive)
            .arg("--directory")
            .arg(staging)
            .arg("."),
    )
}
