use std::collections::BTreeMap;

use crate::{Error, Result, Shader, keywords};

pub(super) const STAMP: &str = "kernels";

/// A kernel's name, and the keywords that are defined.
pub(super) type Variant = (String, Vec<String>);
/// SPIR-V, and the names of the file's globals.
pub(super) type Binary = (Vec<u8>, Vec<String>);

/// Each kernel of a file, compiled with each combination of its keywords.
#[derive(Debug)]
pub struct BuiltKernels {
    kernels: Vec<String>,
    keyword_lines: Vec<Vec<String>>,
    /// The keywords that the options enabled.
    fixed: Vec<String>,
    /// Indices into `binaries`, since a keyword seldom changes every kernel.
    variants: BTreeMap<Variant, usize>,
    binaries: Vec<Binary>,
}

impl BuiltKernels {
    /// Reads what `compile` gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (kernels, keyword_lines, fixed, variants, binaries) = super::decode(STAMP, bytes)?;
        Ok(Self { kernels, keyword_lines, fixed, variants, binaries })
    }

    /// The names of the kernels, in the file's order.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.kernels.iter().map(String::as_str)
    }

    /// The keywords on the `#pragma multi_compile` lines, in order.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        keywords::all(&self.keyword_lines)
    }

    /// A kernel with these keywords enabled, and the uniforms and resources that its file declares.
    pub fn variant(&self, kernel: &str, enabled: &[String]) -> Result<(Shader, Vec<String>)> {
        if self.kernels().all(|known| known != kernel) {
            return Err(Error::unknown("kernel", kernel, self.kernels()));
        }
        let chosen = keywords::chosen(&self.keyword_lines, &[&self.fixed, enabled].concat());
        let Some(&index) = self.variants.get(&(kernel.to_owned(), chosen.clone())) else {
            let (kernel, fixed) = (kernel.to_owned(), self.fixed.clone());
            return Err(Error::NotBuilt { kernel, chosen, fixed });
        };
        let (spirv, globals) = self.binaries.get(index).ok_or(Error::StaleBuild)?;
        Ok((Shader::from_spirv(spirv)?, globals.clone()))
    }
}
