//! Finds programs, libraries and Vulkan manifests on a Linux machine.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

pub fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub fn program(name: &str) -> Option<PathBuf> {
    find(folders_in("PATH"), name)
}

pub fn library(name: &str) -> Option<PathBuf> {
    let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
    let mut folders = folders_in("LD_LIBRARY_PATH");
    folders.extend([&multiarch, "/usr/lib64", "/usr/lib", "/usr/local/lib"].map(PathBuf::from));
    find(folders, name)
}

pub fn validation_layer_manifest() -> Option<PathBuf> {
    let mut folders = [folders_in("VK_LAYER_PATH"), folders_in("VK_ADD_LAYER_PATH")].concat();
    folders.extend(manifest_folders("explicit_layer.d"));
    find(folders, "VkLayer_khronos_validation.json")
}

/// Whether the loader will find lavapipe, or another driver and a GPU for it to drive.
pub fn has_vulkan_driver() -> bool {
    let has_gpu =
        ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|node| Path::new(node).exists());
    let mut manifests = manifest_folders("icd.d").flat_map(fs::read_dir).flatten().flatten();
    ["VK_DRIVER_FILES", "VK_ADD_DRIVER_FILES", "VK_ICD_FILENAMES"].into_iter().any(is_set)
        || manifests.any(|file| has_gpu || file.file_name().to_string_lossy().starts_with("lvp_"))
}

fn manifest_folders(kind: &str) -> impl Iterator<Item = PathBuf> {
    let mut bases = folders_in("XDG_DATA_DIRS");
    bases.extend(["/etc", "/usr/local/share", "/usr/share"].map(PathBuf::from));
    bases.into_iter().map(move |base| base.join("vulkan").join(kind))
}

fn folders_in(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map(|value| env::split_paths(&value).collect()).unwrap_or_default()
}

fn find(folders: Vec<PathBuf>, name: &str) -> Option<PathBuf> {
    folders.into_iter().map(|folder| folder.join(name)).find(|path| path.is_file())
}
