use std::collections::{BTreeMap, BTreeSet};

use massdraw_shader::Shader;

use crate::programs::BuiltIn;
use crate::{Error, Result};

/// The shaders that call a material's functions.
pub(super) const PROGRAMS: [BuiltIn; 6] = [
    BuiltIn::Shade,
    BuiltIn::Raster,
    BuiltIn::RasterVertex,
    BuiltIn::RasterFragment,
    BuiltIn::OrderedVertex,
    BuiltIn::OrderedFragment,
];

/// Compiled variants hold the pipeline's own code, so they fit only the version that made them.
const PIPELINE_HASH: &str = include_str!("../../generated/inputs.hash");

pub(super) type Keywords = BTreeSet<String>;

/// A custom material's vertex, alpha and surface functions, in GLSL.
///
/// `docs/materials.md` says what they see. With the feature `compile` a variant is compiled when a
/// material first needs it. For a program that ships without shaderc, call `precompile` in a build
/// script, save [`to_bytes`](Self::to_bytes), and load that with [`from_bytes`](Self::from_bytes).
#[derive(Clone)]
pub struct MaterialShader {
    pub(super) name: String,
    #[cfg(feature = "compile")]
    pub(super) source: Option<super::compile::Functions>,
    /// The SPIR-V of each of [`PROGRAMS`].
    pub(super) variants: BTreeMap<Keywords, Vec<Vec<u8>>>,
}

impl MaterialShader {
    /// The variants that were compiled so far. This is a build product, not a format to keep:
    /// only the same version of massdraw reads it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut put = |field: &[u8]| {
            bytes.extend((field.len() as u32).to_le_bytes());
            bytes.extend(field);
        };
        put(PIPELINE_HASH.trim().as_bytes());
        put(self.name.as_bytes());
        for (keywords, programs) in &self.variants {
            put(keywords.iter().map(String::as_str).collect::<Vec<_>>().join(" ").as_bytes());
            programs.iter().for_each(|spirv| put(spirv));
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        let unusable = || {
            Error::Invalid(
                "this compiled material is damaged or from another version of massdraw; compile it again",
            )
        };
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let (len, rest) = bytes.split_first_chunk().ok_or_else(unusable)?;
            let (field, rest) =
                rest.split_at_checked(u32::from_le_bytes(*len) as usize).ok_or_else(unusable)?;
            fields.push(field);
            bytes = rest;
        }
        let [hash, name, variants @ ..] = &fields[..] else { return Err(unusable()) };
        if *hash != PIPELINE_HASH.trim().as_bytes()
            || !variants.len().is_multiple_of(1 + PROGRAMS.len())
        {
            return Err(unusable());
        }
        let variants = variants.chunks(1 + PROGRAMS.len()).map(|fields| {
            let keywords =
                String::from_utf8_lossy(fields[0]).split_whitespace().map(str::to_owned).collect();
            (keywords, fields[1..].iter().map(|spirv| spirv.to_vec()).collect())
        });
        Ok(Self {
            name: String::from_utf8_lossy(name).into_owned(),
            #[cfg(feature = "compile")]
            source: None,
            variants: variants.collect(),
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
