//! The two ways in which a user gets the crates.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::process;

/// Where a project keeps the unpacked packages.
pub const UNPACKED: &str = "unpacked";

#[derive(Clone, Copy)]
pub enum Origin {
    Packages,
    Git,
}

/// What a manifest needs in order to use an origin.
pub struct Offer {
    /// The key and value that say where a dependency is.
    pub location: String,
    pub patches: String,
}

pub struct Workspace {
    pub target: String,
    version: String,
    published: Vec<String>,
}

impl Workspace {
    pub fn read() -> Result<Self> {
        let arguments = ["--no-deps", "--format-version", "1"];
        let metadata = process::output(process::cargo("metadata").args(arguments))?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let text = |value: &Value| value.as_str().map(str::to_owned).context("odd cargo metadata");
        let packages = metadata["packages"].as_array().into_iter().flatten();
        let published = packages.filter(|package| package["publish"].is_null());
        Ok(Self {
            target: text(&metadata["target_directory"])?,
            version: text(&metadata["packages"][0]["version"])?,
            published: published.map(|package| text(&package["name"])).collect::<Result<_>>()?,
        })
    }
}

impl Origin {
    /// Makes the working tree available to the project in `folder`.
    pub fn offer(self, workspace: &Workspace, folder: &Path) -> Result<Offer> {
        match self {
            Self::Packages => unpack_packages(workspace, folder),
            Self::Git => commit_snapshot(workspace),
        }
    }
}

fn unpack_packages(workspace: &Workspace, folder: &Path) -> Result<Offer> {
    let Workspace { target, version, published } = workspace;
    let mut package = process::cargo("package");
    // The programs are the verification.
    package.args(["--quiet", "--no-verify", "--allow-dirty", "--exclude-lockfile"]);
    process::run(package.args(published.iter().flat_map(|name| ["--package", name])))?;

    let unpacked = folder.join(UNPACKED);
    std::fs::create_dir_all(&unpacked)?;
    let mut patches = "[patch.crates-io]\n".to_owned();
    for name in published {
        let stem = format!("{name}-{version}");
        // With the archive's own times, Cargo would take an earlier run's build for fresh.
        let mut tar = Command::new("tar");
        process::run(
            tar.args(["-xmf", &format!("{target}/package/{stem}.crate"), "-C"]).arg(&unpacked),
        )?;
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            let packed = std::fs::read(unpacked.join(&stem).join(file)).ok();
            ensure!(
                packed == Some(std::fs::read(crate::root().join(file))?),
                "{name} lacks {file}"
            );
        }
        patches += &format!("{name}.path = \"{UNPACKED}/{stem}\"\n");
    }
    Ok(Offer { location: format!("version = \"{version}\""), patches })
}

/// The checkout's own history would lack what is not committed yet.
fn commit_snapshot(workspace: &Workspace) -> Result<Offer> {
    // Under one URL, each run's build takes the place of the last.
    let repository = Path::new(&workspace.target).join("check-install.git");
    if repository.exists() {
        std::fs::remove_dir_all(&repository)?;
    }
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(crate::root()).env("GIT_DIR", &repository).env("GIT_WORK_TREE", ".");
        git.env_remove("GIT_INDEX_FILE");
        // The same tree is then the same commit, which Cargo has built already.
        git.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|date| (date, "@1000000000 +0000")));
        let settings = ["user.name=xtask", "user.email=", "commit.gpgSign=false"];
        process::run(git.args(settings.iter().flat_map(|it| ["-c", it])).args(arguments))
    };
    git(&["init", "--quiet", "--initial-branch=main"])?;
    git(&["add", "--all"])?;
    git(&["commit", "--quiet", "--no-verify", "--message=Snapshot"])?;
    let path = std::path::absolute(&repository)?.to_string_lossy().replace('\\', "/");
    let escaped = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F");
    let url = json!(format!("file:///{}", escaped.trim_start_matches('/')));
    Ok(Offer { location: format!("git = {url}"), patches: String::new() })
}
