//! Finds what `#include` names, as Unity on Windows does.

use std::path::{Component, Path, PathBuf};

use super::{CompileOptions, hlsl, text};
use crate::WatchedFiles;

#[derive(Clone, PartialEq)]
pub enum Origin {
    Disk(PathBuf),
    Memory(String),
}

pub struct Search<'a> {
    /// The file that is being compiled.
    pub main: Option<&'a Path>,
    pub options: &'a CompileOptions,
    /// Gets the files on which the result depends.
    pub watched: &'a WatchedFiles,
}

impl Search<'_> {
    /// The text that `from` includes as `wanted`.
    pub fn find(&self, wanted: &str, from: &Origin) -> Result<(Origin, String), String> {
        let sibling = match from {
            Origin::Memory(name) => name.rsplit_once('/').map(|(dir, _)| format!("{dir}/{wanted}")),
            _ => None,
        };
        let given =
            || self.options.headers.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        let mut names = sibling.as_deref().into_iter().chain([wanted]);
        if let Some(header) = names.find_map(|name| find_header(given(), name)) {
            return header;
        }
        let includer = match from {
            Origin::Disk(path) => Some(path.as_path()),
            _ => None,
        };
        let candidates = self.candidates(wanted, includer);
        if let Some(path) = candidates.iter().find_map(|path| find_ignoring_case(path)) {
            self.watched.add(&path);
            let text = text::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
            return Ok((Origin::Disk(path), text));
        }
        find_header(hlsl::UNITY_HEADERS.into_iter(), wanted).unwrap_or_else(|| {
            // Creating the file is then a change worth a reload.
            candidates.iter().for_each(|path| self.watched.add(path));
            Err("no such file beside the shader or in an include root; add its folder as a root"
                .into())
        })
    }

    /// The paths that `wanted` may mean, best first.
    fn candidates(&self, wanted: &str, includer: Option<&Path>) -> Vec<PathBuf> {
        let main = self.main;
        let roots = self.options.include_roots.iter().map(PathBuf::as_path);
        let folders =
            includer.into_iter().chain(main).filter_map(Path::parent).chain(roots.clone());
        // Unity reads a leading slash as relative too.
        let mut paths: Vec<_> =
            folders.map(|dir| dir.join(wanted.trim_start_matches('/'))).collect();
        paths.extend(Path::new(wanted).is_absolute().then(|| wanted.into()));

        let Some((top, rest)) = wanted.split_once('/') else { return paths };
        let in_package = top.eq_ignore_ascii_case("Packages");
        if in_package || top.eq_ignore_ascii_case("Assets") {
            let main = main.and_then(|path| std::path::absolute(path).ok());
            let above = main.iter().flat_map(|path| path.ancestors().skip(1));
            let projects =
                above.filter(|dir| dir.join("Assets").is_dir() || dir.join("Packages").is_dir());
            for project in projects.chain(roots) {
                paths.push(project.join(wanted));
                if in_package {
                    paths.push(project.join(rest));
                    paths.extend(in_package_cache(project, rest));
                }
            }
        }
        paths
    }
}

pub fn same_file(a: &Origin, b: &Origin) -> bool {
    match (a, b) {
        (Origin::Disk(a), Origin::Disk(b)) => {
            a.file_name() == b.file_name() && a.canonicalize().ok() == b.canonicalize().ok()
        }
        _ => a == b,
    }
}

fn find_header<'a>(
    mut headers: impl Iterator<Item = (&'a str, &'a str)>,
    wanted: &str,
) -> Option<Result<(Origin, String), String>> {
    let (name, text) = headers.find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
    let text = text::clean(text).map_err(|cause| cause.to_string());
    Some(text.map(|text| (Origin::Memory(name.into()), text)))
}

/// Unity unpacks `Packages/NAME/FILE` to `Library/PackageCache/NAME@VERSION/FILE`.
fn in_package_cache(project: &Path, path: &str) -> Option<PathBuf> {
    let (package, file) = path.split_once('/')?;
    let prefix = format!("{}@", package.to_lowercase());
    let folder =
        find_entry(&project.join("Library/PackageCache"), |name| name.starts_with(&prefix))?;
    Some(folder.join(file))
}

fn find_ignoring_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        found = match part {
            Component::Normal(name) if !found.join(name).exists() => {
                let wanted = name.to_string_lossy().to_lowercase();
                find_entry(&found, |name| name == wanted)?
            }
            _ => found.join(part),
        };
    }
    found.is_file().then_some(found)
}

/// The first entry of `folder`, in sorted order, whose lower-case name `matches`.
fn find_entry(folder: &Path, matches: impl Fn(&str) -> bool) -> Option<PathBuf> {
    let names = folder.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
    let name = names.filter(|name| matches(&name.to_string_lossy().to_lowercase())).min()?;
    Some(folder.join(name))
}
