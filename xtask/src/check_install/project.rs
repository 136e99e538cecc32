//! A user's package, outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::origin::{Offer, Origin, UNPACKED, Workspace};
use super::picture::Picture;
use crate::{files, process};

const NAME: &str = "check-install";

pub struct Project {
    folder: PathBuf,
    /// Shared by all projects, and kept between runs.
    target: PathBuf,
    offer: Offer,
}

impl Project {
    pub fn new(folder: PathBuf, origin: Origin) -> Result<Self> {
        let workspace = Workspace::read()?;
        let offer = origin.offer(&workspace, &folder)?;
        Ok(Self { folder, target: Path::new(&workspace.target).join(NAME), offer })
    }

    /// A manifest's line for one of our packages, with `more` keys.
    pub fn line(&self, package: &str, more: &str) -> String {
        let keys = format!("{}, {more}", self.offer.location);
        format!("{package} = {{ {} }}\n", keys.trim_end_matches([',', ' ']))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        files::write(&self.folder.join(name), text.as_bytes())
    }

    /// Writes a manifest with these sections of dependencies.
    pub fn depend(&self, dependencies: &str) -> Result<()> {
        // The versions that were tested, and are downloaded already.
        files::copy(&crate::root().join("Cargo.lock"), &self.folder.join("Cargo.lock"))?;
        // With this profile, a build script and its program share their dependencies' builds.
        let manifest = format!(
            "[package]\nname = \"{NAME}\"\nedition = \"2024\"\n\
             [workspace]\nexclude = [\"{UNPACKED}\"]\n{dependencies}{}\
             [profile.dev]\ndebug = false\nincremental = false\n",
            self.offer.patches
        );
        self.write("Cargo.toml", &manifest)
    }

    /// Builds the program, runs it in an empty folder, and reads the one file that it writes.
    pub fn run(&self) -> Result<Picture> {
        process::run(self.cargo("build").arg("--quiet"))?;
        let folder = tempfile::tempdir()?;
        process::run(Command::new(self.program()).current_dir(&folder))?;
        let written = files::list(folder.path())?;
        ensure!(written.len() == 1, "the program wrote {written:?}, not one picture");
        Picture::decode(&std::fs::read(folder.path().join(&written[0]))?)
    }

    /// Fails if the program depends on one of these packages. Its build script may.
    pub fn require_none_of(&self, unwanted: &[&str]) -> Result<()> {
        let arguments = ["--quiet", "--edges", "normal", "--prefix", "none"];
        let tree = process::output(self.cargo("tree").args(arguments))?;
        let names: Vec<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        ensure!(names.contains(&"massdraw-device"), "cannot read this tree:\n{tree}");
        let found: Vec<_> = unwanted.iter().filter(|name| names.contains(name)).collect();
        ensure!(found.is_empty(), "the program should not depend on {found:?}");
        Ok(())
    }

    /// The symbol is there whether the library is linked statically or dynamically.
    pub fn links_shaderc(&self) -> Result<bool> {
        let program = std::fs::read(self.program()).context("cannot read the program")?;
        Ok(String::from_utf8_lossy(&program).contains("shaderc_compiler_initialize"))
    }

    fn program(&self) -> PathBuf {
        self.target.join(format!("debug/{NAME}{}", std::env::consts::EXE_SUFFIX))
    }

    fn cargo(&self, subcommand: &str) -> Command {
        let mut command = process::cargo_in(&self.folder, subcommand);
        command.current_dir(&self.folder).env("CARGO_TARGET_DIR", &self.target);
        command
    }
}
