//! Follows `#include` lines without a compiler.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;

/// Looks beside the including file, then in `shaders`. The result is canonical.
pub fn resolve(name: &str, includer: &Path, shaders: &Path) -> Option<PathBuf> {
    let mut candidates = [includer.parent()?, shaders].into_iter().map(|folder| folder.join(name));
    candidates.find(|path| path.is_file())?.canonicalize().ok()
}

/// The text of each of `sources` and of all that they may include, by canonical path.
pub fn closure(mut sources: Vec<PathBuf>, shaders: &Path) -> Result<BTreeMap<PathBuf, String>> {
    let mut texts = BTreeMap::new();
    while let Some(source) = sources.pop() {
        let source = source.canonicalize()?;
        if texts.contains_key(&source) {
            continue;
        }
        let text = files::read_text(&source)?;
        // A name that resolves to nothing is the compiler's to report: it may be under `#if 0`.
        let names = text.lines().filter_map(included_name);
        sources.extend(names.filter_map(|name| resolve(name, &source, shaders)));
        texts.insert(source, text);
    }
    Ok(texts)
}

fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    directive.strip_prefix("include")?.split(['"', '<', '>']).nth(1)
}
