use std::collections::BTreeMap;
use std::path::PathBuf;

use super::text::is_identifier;
use super::{CompileError, Result};
use crate::DiskCache;

/// What a compilation gets besides its source.
#[derive(Debug, Clone, Default)]
pub struct CompileOptions {
    pub(super) defines: BTreeMap<String, String>,
    pub(crate) keywords: Vec<String>,
    pub(super) include_roots: Vec<PathBuf>,
    pub(super) headers: BTreeMap<String, String>,
    pub(super) cache: DiskCache,
}

impl CompileOptions {
    /// Defines a macro, in place of an earlier one of that name.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.defines.insert(name.into(), value.to_string());
        self
    }

    /// Enables a keyword of a `#pragma multi_compile` line, in place of the others on that line.
    #[must_use]
    pub fn keyword(mut self, name: impl Into<String>) -> Self {
        self.keywords.push(name.into());
        self
    }

    /// Adds a folder in which `#include` looks, after the including file's own.
    #[must_use]
    pub fn include_root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_roots.push(folder.into());
        self
    }

    /// Adds headers, as pairs of name and text, which `#include` finds before any file.
    #[must_use]
    pub fn headers(mut self, headers: &[(&str, &str)]) -> Self {
        self.headers.extend(headers.iter().map(|&(name, text)| (name.into(), text.into())));
        self
    }

    /// Keeps compiled shaders here, in place of [`DiskCache::default`].
    #[must_use]
    pub fn cache(mut self, cache: DiskCache) -> Self {
        self.cache = cache;
        self
    }

    pub(super) fn check_defines(&self) -> Result<()> {
        self.defines.iter().try_for_each(|(name, value)| check_define(name, value))
    }
}

/// Refuses a define that would reach beyond its own `#define` line.
pub(super) fn check_define(name: &str, value: &str) -> Result<()> {
    let reason = if !is_identifier(name) {
        "a name is letters, digits and underscores, and starts with no digit"
    } else if value.contains(['\n', '\r', '\0', '\\']) || value.contains("/*") || !value.is_ascii()
    {
        "a value is one line of ASCII, without backslashes or block comments"
    } else {
        return Ok(());
    };
    Err(CompileError::BadDefine { name: name.into(), reason })
}
