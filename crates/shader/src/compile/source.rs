use std::path::{Path, PathBuf};

use super::hlsl::{self, Pragmas};
use super::includes::Includes;
use super::shaderc::Job;
use super::{CompileError, CompileOptions, Diagnostic, Result, limits, text};
use crate::{Stage, WatchedFiles, keywords};

/// A shading language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    /// Vulkan's GLSL: `.comp`, `.vert`, `.frag` and `.glsl`.
    Glsl,
    /// HLSL as Unity takes it in compute shaders: `.compute` and `.hlsl`.
    Hlsl,
}

/// A compiled shader.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Compiled {
    /// The SPIR-V, whose entry point is `main`.
    pub words: Vec<u32>,
    /// The uniforms and resources that HLSL declares. Those that the kernel does not use are missing
    /// from the SPIR-V. Empty for GLSL, which keeps them all.
    pub globals: Vec<String>,
}

impl Compiled {
    /// The SPIR-V as it goes into a `.spv` file, or to [`Shader::from_spirv`](crate::Shader::from_spirv).
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }
}

/// The text of a shader, which can be compiled any number of times: GLSL if it is named `.comp`,
/// `.vert`, `.frag` or `.glsl`, and Unity's HLSL if `.compute` or `.hlsl`.
#[derive(Debug)]
pub struct Source {
    pub(super) name: String,
    pub(super) text: String,
    /// `None` for text that came from no file.
    pub(super) path: Option<PathBuf>,
    pub(crate) pragmas: Pragmas,
    language: Language,
    watched: WatchedFiles,
}

impl Source {
    /// Reads a file, whose extension gives its language.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let watched = WatchedFiles::default();
        watched.add(path);
        let text = text::read(path);
        Self::new(path.display().to_string(), text, Some(path.into()), watched)
    }

    /// Takes text. `name` stands in error messages, and its extension gives the language.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::new(name.into(), text::clean(text), None, WatchedFiles::default())
    }

    fn new(
        name: String,
        text: std::io::Result<String>,
        path: Option<PathBuf>,
        watched: WatchedFiles,
    ) -> Result<Self> {
        let extension = name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        let language = match extension.as_str() {
            "compute" | "hlsl" => Language::Hlsl,
            "comp" | "vert" | "frag" | "glsl" => Language::Glsl,
            _ => return Err(CompileError::UnknownLanguage(name)),
        };
        let text = text.map_err(|cause| CompileError::Read { path: (&name).into(), cause })?;
        let mut pragmas = Pragmas::read(&name, &text)?;
        if language == Language::Glsl {
            pragmas.kernels = vec![("main".into(), Vec::new())];
        }
        Ok(Self { name, text, path, pragmas, language, watched })
    }

    /// The path or name that this was made with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names on the `#pragma kernel` lines, in order. For GLSL, `main`.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.pragmas.kernels.iter().map(|(name, _)| name.as_str())
    }

    /// The keywords on the `#pragma multi_compile` lines, in order.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        self.pragmas.keywords()
    }

    /// The file itself, and each include that a compilation has read so far, even one that failed.
    pub fn files(&self) -> &WatchedFiles {
        &self.watched
    }

    /// Compiles the function `main`. HLSL is for compute only.
    pub fn compile(&self, stage: Stage, options: &CompileOptions) -> Result<Compiled> {
        if self.language == Language::Hlsl && stage != Stage::Compute {
            return Err(CompileError::HlslStage(self.name.clone()));
        }
        self.compile_entry("main", stage, &self.chosen(options), options)
    }

    /// Compiles one of the [`kernels`](Self::kernels).
    pub fn compile_kernel(&self, kernel: &str, options: &CompileOptions) -> Result<Compiled> {
        self.compile_entry(kernel, Stage::Compute, &self.chosen(options), options)
    }

    /// An error that belongs to no line.
    pub(crate) fn error(&self, message: impl Into<String>) -> CompileError {
        Diagnostic { file: self.name.clone(), line: None, message: message.into() }.into()
    }

    fn chosen(&self, options: &CompileOptions) -> Vec<String> {
        keywords::chosen(&self.pragmas.keyword_lines, &options.keywords)
    }

    pub(crate) fn compile_entry(
        &self,
        entry: &str,
        stage: Stage,
        chosen: &[String],
        options: &CompileOptions,
    ) -> Result<Compiled> {
        let options = self.pragmas.apply(&self.name, entry, chosen, options)?;
        options.check_defines()?;
        limits::with_stack(|| {
            let (includes, options) = (&Includes::new(self, &options), &options);
            let job = Job { language: self.language, stage, entry, includes, options };
            match self.language {
                Language::Glsl => {
                    let expanded = job.preprocess(&self.text)?;
                    let words = job.cached(&[&expanded], || job.compile(&self.text))?;
                    Ok(Compiled { words, globals: Vec::new() })
                }
                Language::Hlsl => hlsl::compile(&job),
            }
        })
    }
}
