//! What one crate's `generated/` folder should hold.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::includes;
use crate::files;

const HASH_FILE: &str = "inputs.hash";
const STAGES: [&str; 3] = ["comp", "vert", "frag"];
/// It compiles users' materials against its own sources at run time.
const CRATE_THAT_SHIPS_SOURCES: &str = "massdraw";

pub struct Plan {
    generated: PathBuf,
    /// By path within `generated`.
    outputs: BTreeMap<PathBuf, Output>,
    hash: String,
}

enum Output {
    CompiledFrom(PathBuf),
    CopiedFrom(PathBuf),
    Hash,
}

impl Plan {
    pub fn for_each_crate(root: &Path) -> Result<Vec<Self>> {
        let files = files::list(&root.join("shaders"))?;
        let folders = files.iter().filter_map(|file| file.parent()?.iter().next()?.to_str());
        folders.collect::<BTreeSet<_>>().into_iter().map(|name| Self::new(root, name)).collect()
    }

    fn new(root: &Path, name: &str) -> Result<Self> {
        let package = root.join("crates").join(name);
        ensure!(package.is_dir(), "shaders/{name} has no crates/{name} to be compiled into");
        let shaders = root.join("shaders").canonicalize()?;
        let folder = shaders.join(name);

        let mut inputs = Vec::new();
        let mut outputs = BTreeMap::from([(HASH_FILE.into(), Output::Hash)]);
        for file in files::list(&folder)? {
            let source = folder.join(&file);
            let extension = file.extension().unwrap_or_default().to_string_lossy();
            let is_stage = STAGES.contains(&&*extension);
            let earlier = outputs.len();
            if is_stage {
                outputs
                    .insert(file.with_added_extension("spv"), Output::CompiledFrom(source.clone()));
            }
            if file.starts_with("include") {
                outputs.insert(file.clone(), Output::CopiedFrom(source.clone()));
            }
            if name == CRATE_THAT_SHIPS_SOURCES && (is_stage || extension == "glsl") {
                outputs.insert(Path::new("source").join(&file), Output::CopiedFrom(source.clone()));
            }
            if outputs.len() > earlier {
                inputs.push(source);
            }
        }
        Ok(Self { generated: package.join("generated"), outputs, hash: hash(inputs, &shaders)? })
    }

    pub fn generated(&self) -> &Path {
        &self.generated
    }

    /// Whether exactly the planned outputs exist, and were made from the present inputs.
    pub fn is_fresh(&self) -> Result<bool> {
        Ok(files::list(&self.generated)?.iter().eq(self.outputs.keys())
            && files::read_text(&self.generated.join(HASH_FILE))? == self.hash)
    }

    #[cfg_attr(not(any(feature = "compile", test)), expect(dead_code))]
    pub fn build(&self, compile: impl Fn(&Path) -> Result<Vec<u8>>) -> Result<()> {
        // Nothing is written until all has compiled, so an error leaves the old outputs whole.
        let make = |output: &Output| match output {
            Output::CompiledFrom(source) => compile(source),
            Output::CopiedFrom(source) => Ok(files::read_text(source)?.into_bytes()),
            Output::Hash => Ok(self.hash.clone().into_bytes()),
        };
        let contents = self.outputs.values().map(make).collect::<Result<Vec<_>>>()?;
        for (file, contents) in self.outputs.keys().zip(contents) {
            files::write(&self.generated.join(file), &contents)?;
        }
        for file in files::list(&self.generated)? {
            if !self.outputs.contains_key(&file) {
                fs::remove_file(self.generated.join(file))?;
            }
        }
        Ok(())
    }
}

/// Covers other crates' headers where they are included, and is the same on every platform.
fn hash(inputs: Vec<PathBuf>, shaders: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    for (path, text) in includes::closure(inputs, shaders)? {
        let name = path.strip_prefix(shaders).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        hasher.update(format!("{name}\0{text}\0").as_bytes());
    }
    Ok(format!("{}\n", hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Workspace(tempfile::TempDir);

    impl Workspace {
        fn built() -> Self {
            let workspace = Self(tempfile::tempdir().unwrap());
            workspace.write("crates/gpgpu/Cargo.toml", "");
            workspace.write("crates/massdraw/Cargo.toml", "");
            workspace.write("shaders/gpgpu/scan.comp", "scan\n");
            workspace.write("shaders/gpgpu/include/ids.glsl", "ids\n");
            workspace.write("shaders/massdraw/common.glsl", "# include <gpgpu/include/ids.glsl>\n");
            workspace.write("shaders/massdraw/pass/a.vert", "#include \"../common.glsl\"\n");
            assert_eq!(workspace.fresh(), [false, false]);
            workspace.build();
            workspace
        }

        fn write(&self, file: &str, text: &str) {
            files::write(&self.0.path().join(file), text.as_bytes()).unwrap();
        }

        fn plans(&self) -> Vec<Plan> {
            Plan::for_each_crate(self.0.path()).unwrap()
        }

        fn build(&self) {
            self.plans().iter().for_each(|plan| plan.build(|_| Ok(vec![1])).unwrap());
        }

        fn fresh(&self) -> Vec<bool> {
            self.plans().iter().map(|plan| plan.is_fresh().unwrap()).collect()
        }
    }

    #[test]
    fn outputs_follow_the_convention_and_stale_ones_go() {
        let workspace = Workspace::built();
        workspace.write("crates/gpgpu/generated/old.comp.spv", "");
        assert_eq!(workspace.fresh(), [false, true]);
        workspace.build();

        let plans = workspace.plans();
        let outputs = |index: usize| files::list(plans[index].generated()).unwrap();
        assert_eq!(outputs(0), ["include/ids.glsl", "inputs.hash", "scan.comp.spv"].map(Path::new));
        let expected =
            ["inputs.hash", "pass/a.vert.spv", "source/common.glsl", "source/pass/a.vert"];
        assert_eq!(outputs(1), expected.map(Path::new));
    }

    #[test]
    fn an_edit_outdates_the_crates_that_see_it() {
        let workspace = Workspace::built();
        workspace.write("shaders/gpgpu/include/ids.glsl", "ids\r\n");
        assert_eq!(workspace.fresh(), [true, true]);
        workspace.write("shaders/gpgpu/scan.comp", "edited\n");
        assert_eq!(workspace.fresh(), [false, true]);
        workspace.write("shaders/gpgpu/include/ids.glsl", "edited\n");
        assert_eq!(workspace.fresh(), [false, false]);
    }

    #[test]
    fn a_failed_build_stays_out_of_date() {
        let workspace = Workspace::built();
        workspace.write("shaders/gpgpu/scan.comp", "typo\n");
        assert!(workspace.plans()[0].build(|_| anyhow::bail!("syntax error")).is_err());
        assert_eq!(workspace.fresh(), [false, true]);
    }
}
