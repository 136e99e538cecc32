//! What a build script tells Cargo.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::{DiskCache, WatchedFiles};

/// Writes what `compile` gives to where [`include_built!`](crate::include_built) finds `name`.
///
/// `compile` gets a cache within Cargo's output folder, and a list for the files that it reads, a
/// change to which runs the script again. An error is handed to Cargo, and fails the build.
///
/// # Panics
/// Outside a build script.
pub fn write_for_cargo<E: Error + 'static>(
    name: &str,
    compile: impl FnOnce(DiskCache, &WatchedFiles) -> Result<Vec<u8>, E>,
) {
    let output = std::env::var_os("OUT_DIR").expect("only a build script has an OUT_DIR");
    let (folder, files) = (PathBuf::from(output).join("massdraw"), WatchedFiles::default());
    let write = || -> Result<(), Box<dyn Error>> {
        claim(name)?;
        let bytes = compile(DiskCache::in_folder(folder.join("cache")), &files)?;
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(format!("{name}.built")), bytes)?;
        files.paths().iter().try_for_each(|path| watch(path))
    };
    if let Err(error) = write() {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn claim(name: &str) -> Result<(), String> {
    static TAKEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
        return Err(format!(
            "{name:?} cannot name a shader; use letters, digits, `_`, `-` and `.`"
        ));
    }
    // Some file systems ignore case.
    let is_new = TAKEN.lock().insert(name.to_lowercase());
    if is_new { Ok(()) } else { Err(format!("two shaders are built under the name {name:?}")) }
}

fn watch(path: &Path) -> Result<(), Box<dyn Error>> {
    let line = path.to_str().filter(|path| !path.contains('\n'));
    let line = line.ok_or_else(|| format!("Cargo cannot watch {path:?}; rename it"))?;
    println!("cargo::rerun-if-changed={line}");
    Ok(())
}
