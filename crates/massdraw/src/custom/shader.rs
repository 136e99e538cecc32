use std::collections::{BTreeMap, BTreeSet};

use massdraw_shader::{Shader, built};

use crate::programs::BuiltIn;
use crate::{Error, Result};

/// The shaders that call a material's functions.
pub(super) const PROGRAMS: [BuiltIn; 7] = [
    BuiltIn::Shade,
    BuiltIn::Raster,
    BuiltIn::RasterVertex,
    BuiltIn::RasterFragment,
    BuiltIn::OrderedVertex,
    BuiltIn::OrderedFragment,
    BuiltIn::Tiles,
];

/// Compiled variants hold the pipeline's own code, so they fit only the version that made them.
const PIPELINE_HASH: &str = include_str!("../../generated/inputs.hash");

pub(super) type Keywords = BTreeSet<String>;
/// The SPIR-V of each of [`PROGRAMS`].
pub(super) type Binaries = [Vec<u8>; PROGRAMS.len()];

/// A custom material's vertex, alpha and surface functions, in GLSL.
///
/// `docs/materials.md` says what they see. With the feature `compile` a variant is compiled when a
/// material first needs it. For a program that ships without shaderc, call `build::material` in a
/// build script, and load that with [`from_bytes`](Self::from_bytes).
#[derive(Clone)]
pub struct MaterialShader {
    pub(super) name: String,
    #[cfg(feature = "compile")]
    pub(super) source: Option<super::compile::Functions>,
    pub(super) variants: BTreeMap<Keywords, Binaries>,
}

impl MaterialShader {
    /// The variants that were compiled so far. This is a build product, not a format to keep:
    /// only the same version of massdraw reads it.
    pub fn to_bytes(&self) -> Vec<u8> {
        built::encode(PIPELINE_HASH.trim(), (&self.name, &self.variants))
    }

    /// Takes what a build script compiled, from [`include_built!`](crate::include_built), or what
    /// [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (name, variants) = built::decode(PIPELINE_HASH.trim(), bytes)?;
        Ok(Self {
            name,
            #[cfg(feature = "compile")]
            source: None,
            variants,
        })
    }

    pub(super) fn programs(&mut self, keywords: &Keywords) -> Result<Vec<Shader>> {
        #[cfg(feature = "compile")]
        self.compile_if_new(keywords)?;
        let Some(programs) = self.variants.get(keywords) else {
            let known: Vec<_> = self.variants.keys().collect();
            return Err(self.error(format!(
                "the variant {keywords:?} was not precompiled; these were: {known:?}"
            )));
        };
        programs.iter().map(|spirv| Ok(Shader::from_spirv(spirv)?)).collect()
    }

    pub(super) fn error(&self, cause: impl ToString) -> Error {
        Error::MaterialShader { name: self.name.clone(), cause: cause.to_string() }
    }
}
