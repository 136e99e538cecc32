//! Compiles a user's functions into each of the shaders that call them.

use std::collections::BTreeMap;
use std::path::Path;

use massdraw_shader::compile::{CompileError, CompileOptions, Diagnostic, Source, read_text};
use massdraw_shader::{Stage, WatchedFiles};
use rayon::prelude::*;

use super::shader::{Binaries, Keywords, MaterialShader, PROGRAMS};
use crate::programs::BuiltIn;
use crate::{Error, Result};

/// What `functions.glsl` includes: the keywords, and between them the user's text.
const WRAPPER: &str = "custom_material.glsl";
const INCLUDED_AS: &str = "custom_text.glsl";

macro_rules! sources {
    ($($file:literal),*) => { &[$(($file, include_str!(concat!("../../generated/source/", $file)))),*] };
}

const SOURCES: &[(&str, &str)] = sources![
    "ordered.frag",
    "ordered.vert",
    "raster.comp",
    "raster.frag",
    "raster.vert",
    "shade.comp",
    "tiles.comp",
    "lib/atlas.glsl",
    "lib/blending.glsl",
    "lib/cover.glsl",
    "lib/dispatch.glsl",
    "lib/functions.glsl",
    "lib/geometry.glsl",
    "lib/instance.glsl",
    "lib/keys.glsl",
    "lib/lighting.glsl",
    "lib/lights.glsl",
    "lib/lists.glsl",
    "lib/material.glsl",
    "lib/ordered.glsl",
    "lib/shadows.glsl",
    "lib/srgb.glsl",
    "lib/tables.glsl",
    "lib/target.glsl",
    "lib/varyings.glsl"
];

/// For each function, the macro that leaves out its default, and a call to it.
const FUNCTIONS: [(&str, &str); 3] = [
    ("HAS_VERTEX_FUNCTION", "vertex(v, i);"),
    ("HAS_ALPHA_FUNCTION", "alpha(1.0, f, i);"),
    ("HAS_SURFACE_FUNCTION", "surface(s, f, i);"),
];
const PROBE: &str = "#version 460\n#include \"lib/functions.glsl\"\n";

#[derive(Clone)]
pub(super) struct Functions {
    /// The user's text is among their headers.
    options: CompileOptions,
    /// Those that compiling has read so far.
    pub includes: WatchedFiles,
}

impl MaterialShader {
    /// Reads a GLSL file. Its includes are looked for beside it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, CompileOptions::default())
    }

    /// Like [`load`](Self::load), with defines, include roots or headers.
    pub fn load_with(path: impl AsRef<Path>, options: CompileOptions) -> Result<Self> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let text = read_text(path).map_err(|cause| Error::MaterialShader {
            name: name.clone(),
            cause: cause.to_string(),
        })?;
        let options = options.include_root(path.parent().unwrap_or(path));
        Ok(Self::from_source_with(&name, &text, options))
    }

    /// Takes GLSL text. `name` stands in error messages.
    pub fn from_source(name: &str, text: &str) -> Self {
        Self::from_source_with(name, text, CompileOptions::default())
    }

    /// Takes GLSL text, with defines, include roots or headers of its own.
    pub fn from_source_with(name: &str, text: &str, options: CompileOptions) -> Self {
        let options =
            options.headers(SOURCES).headers(&[(INCLUDED_AS, text)]).define("CUSTOM_MATERIAL", 1);
        let source = Some(Functions { options, includes: WatchedFiles::default() });
        Self { name: name.to_owned(), source, variants: BTreeMap::new() }
    }

    /// Compiles the variant for `keywords` now. It needs no GPU.
    pub fn precompile(&mut self, keywords: &[&str]) -> Result<&mut Self> {
        self.programs(&keywords.iter().map(|&keyword| keyword.to_owned()).collect())?;
        Ok(self)
    }

    pub(super) fn compile_if_new(&mut self, keywords: &Keywords) -> Result<()> {
        if let (Some(functions), false) = (&self.source, self.variants.contains_key(keywords)) {
            let programs = functions.compile(keywords).map_err(|mut error| {
                if let CompileError::Invalid(diagnostics) = &mut error {
                    diagnostics.iter_mut().for_each(|it| self.explain(it));
                }
                self.error(error)
            })?;
            self.variants.insert(keywords.clone(), programs);
        }
        Ok(())
    }

    /// Puts a diagnostic in the user's terms.
    fn explain(&self, diagnostic: &mut Diagnostic) {
        let ours = SOURCES.iter().find(|(name, _)| *name == diagnostic.file);
        let line = ours
            .zip(diagnostic.line)
            .and_then(|((_, text), line)| text.lines().nth(line as usize - 1));
        if let Some((_, signature)) = line.and_then(|line| line.split_once("// Write: ")) {
            let message = format!("this name is taken by the function `{signature}`");
            *diagnostic = Diagnostic { file: self.name.clone(), line: None, message };
        } else if diagnostic.file == INCLUDED_AS {
            diagnostic.file.clone_from(&self.name);
        }
    }
}

impl Functions {
    fn compile(&self, keywords: &Keywords) -> Result<Binaries, CompileError> {
        // Keywords hold only within the user's text, so they cannot disturb the pipeline's own names.
        let (mut before, mut after) = (String::new(), String::new());
        for keyword in keywords {
            if keyword.is_empty()
                || !keyword.bytes().all(|byte| byte == b'_' || byte.is_ascii_alphanumeric())
            {
                return Err(CompileError::BadDefine {
                    name: keyword.clone(),
                    reason: "a keyword is one word",
                });
            }
            before += &format!("#define {keyword} 1\n");
            after += &format!("#undef {keyword}\n");
        }
        let options = self
            .options
            .clone()
            .headers(&[(WRAPPER, &format!("{before}#include \"{INCLUDED_AS}\"\n{after}"))]);
        // GLSL cannot ask whether a function exists, so the compiler is asked: a call to one that
        // is missing fails. Any other fault in the text fails again below, where it is reported.
        let is_written = |(_, call): &(&str, &str)| {
            let text = format!(
                "{PROBE}void main() {{ Vertex v; Fragment f; Surface s; Instance i; {call} }}"
            );
            Source::from_text("probe.comp", &text)
                .and_then(|it| it.compile(Stage::Compute, &options))
                .is_ok()
        };
        let written: Vec<_> =
            FUNCTIONS.into_par_iter().filter(is_written).map(|(name, _)| name).collect();
        let options =
            written.into_iter().fold(options.clone(), |options, name| options.define(name, 1));
        let compile = |program| self.compile_program(program, &options);
        let binaries: Vec<_> = PROGRAMS.into_par_iter().map(compile).collect::<Result<_, _>>()?;
        Ok(binaries.try_into().expect("one for each program"))
    }

    fn compile_program(
        &self,
        program: BuiltIn,
        options: &CompileOptions,
    ) -> Result<Vec<u8>, CompileError> {
        let (name, text) =
            SOURCES.iter().find(|(name, _)| *name == program.file()).expect("listed above");
        let stage = match name.rsplit('.').next() {
            Some("vert") => Stage::Vertex,
            Some("frag") => Stage::Fragment,
            _ => Stage::Compute,
        };
        let source = Source::from_text(name, text)?;
        let compiled = source.compile(stage, options)?;
        self.includes.merge(source.files());
        Ok(compiled.bytes().to_vec())
    }
}
