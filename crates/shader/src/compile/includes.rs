//! Finds what `#include` names, as Unity on Windows does.

use std::cell::{Cell, RefCell};
use std::path::{Component, Path, PathBuf};

use super::{CompileOptions, Diagnostic, Source, hlsl, text};

const MAX_DEPTH: usize = 64;
const MAX_INCLUDES: usize = 4096;

/// A file's number. The compiler sees only these, so no character of a path can reach a `#line`.
pub type FileId = usize;

/// The file that is being compiled.
pub const MAIN_FILE: FileId = 0;

#[derive(Clone, PartialEq)]
enum Origin {
    Disk(PathBuf),
    Memory(String),
}

/// The files of one compilation.
pub struct Includes<'a> {
    pub source: &'a Source,
    options: &'a CompileOptions,
    files: RefCell<Vec<Origin>>,
    /// The files of this pass that said `#pragma once`.
    once: RefCell<Vec<FileId>>,
    /// The includes of this pass, and their bytes.
    spent: Cell<(usize, usize)>,
}

impl<'a> Includes<'a> {
    pub fn new(source: &'a Source, options: &'a CompileOptions) -> Self {
        let main = source.path.clone().map_or(Origin::Memory(source.name.clone()), Origin::Disk);
        let files = RefCell::new(vec![main]);
        Self { source, options, files, once: RefCell::default(), spent: Cell::default() }
    }

    /// Call before each run of the preprocessor.
    pub fn start_pass(&self) {
        self.once.take();
        self.spent.take();
    }

    /// Whether an in-memory header of this name was included.
    pub fn included(&self, header: &str) -> bool {
        self.files.borrow().contains(&Origin::Memory(header.into()))
    }

    pub fn diagnostic(&self, file: FileId, line: Option<u32>, message: String) -> Diagnostic {
        let file = match self.files.borrow().get(file) {
            Some(Origin::Disk(path)) => path.display().to_string(),
            Some(Origin::Memory(name)) => name.clone(),
            None => self.source.name.clone(),
        };
        Diagnostic { file, line, message }
    }

    /// The number and text of what `from` includes as `wanted`.
    pub fn open(
        &self,
        wanted: &str,
        from: FileId,
        depth: usize,
    ) -> Result<(FileId, String), String> {
        if depth > MAX_DEPTH {
            // A file that includes itself twice would otherwise be tried 2^64 times.
            self.spent.set((MAX_INCLUDES, 0));
            return Err(format!(
                "includes nest over {MAX_DEPTH} deep; does a file include itself?"
            ));
        }
        let (count, bytes) = self.spent.get();
        if count >= MAX_INCLUDES || bytes > text::MAX_BYTES {
            let size = text::MAX_BYTES >> 20;
            return Err(format!(
                "over {MAX_INCLUDES} includes or {size} MiB; does a file include itself?"
            ));
        }
        let from = self.files.borrow().get(from).cloned();
        let (origin, text) = self.find(&wanted.replace('\\', "/"), from)?;
        self.spent.set((count + 1, bytes + text.len()));

        let mut files = self.files.borrow_mut();
        let id = files.iter().position(|known| same_file(known, &origin)).unwrap_or_else(|| {
            files.push(origin);
            files.len() - 1
        });
        // glslang ignores this pragma.
        let mut once = self.once.borrow_mut();
        if once.contains(&id) {
            return Ok((id, String::new()));
        }
        once.extend(text::pragmas(&text).any(|(_, name, _)| name == "once").then_some(id));
        Ok((id, text))
    }

    fn find(&self, wanted: &str, from: Option<Origin>) -> Result<(Origin, String), String> {
        let sibling = match &from {
            Some(Origin::Memory(name)) => {
                name.rsplit_once('/').map(|(dir, _)| format!("{dir}/{wanted}"))
            }
            _ => None,
        };
        let given =
            || self.options.headers.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        let mut names = sibling.as_deref().into_iter().chain([wanted]);
        if let Some(header) = names.find_map(|name| find_header(given(), name)) {
            return header;
        }
        let includer = match &from {
            Some(Origin::Disk(path)) => Some(path.as_path()),
            _ => None,
        };
        let candidates = self.candidates(wanted, includer);
        if let Some(path) = candidates.iter().find_map(|path| find_ignoring_case(path)) {
            self.source.files().add(&path);
            let text = text::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
            return Ok((Origin::Disk(path), text));
        }
        find_header(hlsl::UNITY_HEADERS.into_iter(), wanted).unwrap_or_else(|| {
            // Creating the file is then a change worth a reload.
            candidates.iter().for_each(|path| self.source.files().add(path));
            Err("no such file beside the shader or in an include root; add its folder as a root"
                .into())
        })
    }

    /// The paths that `wanted` may mean, best first.
    fn candidates(&self, wanted: &str, includer: Option<&Path>) -> Vec<PathBuf> {
        let main = self.source.path.as_deref();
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

fn same_file(a: &Origin, b: &Origin) -> bool {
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
