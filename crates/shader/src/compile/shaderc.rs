//! The only file that knows the compiler library.

use std::sync::{LazyLock, OnceLock};

use shaderc::{Compiler, EnvVersion, ResolvedInclude, ShaderKind, SourceLanguage, TargetEnv};

use super::includes::{FileId, Includes, MAIN_FILE};
use super::{CompileError, CompileOptions, Diagnostic, Language, Result, limits, text};
use crate::Stage;
use crate::cache::CacheKey;

/// Errors past these few mostly follow from the first.
const MAX_DIAGNOSTICS: usize = 8;

/// One entry point to compile.
pub(super) struct Job<'a> {
    pub language: Language,
    pub stage: Stage,
    pub entry: &'a str,
    pub includes: &'a Includes<'a>,
    pub options: &'a CompileOptions,
}

/// The name under which the compiler knows a file.
pub fn file_name(file: FileId) -> String {
    format!("file{file}")
}

/// The inverse of [`file_name`].
pub fn file_id(name: &str) -> Option<FileId> {
    name.strip_prefix("file")?.parse().ok()
}

impl Job<'_> {
    /// Expands macros and includes, and checks the result against the limits.
    pub fn preprocess(&self, text: &str) -> Result<String> {
        let defines = self.options.defines.iter();
        let defines: String =
            defines.map(|(name, value)| format!("#define {name} {value}\n")).collect();
        let mut files = self.includes.reachable();
        files.push((MAIN_FILE, defines.into()));
        limits::check_macros(&files).map_err(|excess| self.includes.error_at(excess))?;
        let text = text::with_plain_pragmas(text);
        let output = self.run(|compiler, options| {
            compiler.preprocess(&text, &file_name(MAIN_FILE), self.entry, Some(options))
        })?;
        let expanded = output.as_text();
        limits::check_code(&expanded).map_err(|excess| self.includes.error_at(excess))?;
        Ok(expanded)
    }

    /// Finds SPIR-V in the cache, or else calls `compile`. `texts` must settle what that gives.
    pub fn cached(
        &self,
        texts: &[&str],
        compile: impl FnOnce() -> Result<Vec<u32>>,
    ) -> Result<Vec<u32>> {
        let versions = (env!("CARGO_PKG_VERSION"), shaderc::get_spirv_version());
        let settings = format!("{:?}", (versions, self.language, self.stage, self.entry));
        let parts = texts.iter().copied().chain([settings.as_str()]).map(str::as_bytes);
        let key = CacheKey::new(&Vec::from_iter(parts));
        if let Some(bytes) = self.options.cache.get(key) {
            return Ok(bytemuck::pod_collect_to_vec(&bytes));
        }
        compile().inspect(|words| self.options.cache.put(key, bytemuck::cast_slice(words)))
    }

    pub fn compile(&self, text: &str) -> Result<Vec<u32>> {
        let kind = match self.stage {
            Stage::Compute => ShaderKind::Compute,
            Stage::Vertex => ShaderKind::Vertex,
            Stage::Fragment => ShaderKind::Fragment,
        };
        let output = self.run(|compiler, options| {
            compiler.compile_into_spirv(
                text,
                kind,
                &file_name(MAIN_FILE),
                self.entry,
                Some(options),
            )
        })?;
        Ok(output.as_binary().to_vec())
    }

    fn run<T>(
        &self,
        step: impl FnOnce(&Compiler, &shaderc::CompileOptions<'_>) -> shaderc::Result<T>,
    ) -> Result<T> {
        self.includes.start_pass();
        let result = self.settings().and_then(|settings| step(compiler()?, &settings));
        result.map_err(|error| self.explain(error, has_hlsl))
    }

    fn explain(&self, error: shaderc::Error, has_hlsl: fn() -> bool) -> CompileError {
        match error {
            _ if self.language == Language::Hlsl && !has_hlsl() => CompileError::NoHlsl,
            shaderc::Error::CompilationError(_, log) | shaderc::Error::InternalError(log) => {
                CompileError::Invalid(self.diagnostics(&log))
            }
            other => CompileError::Compiler(other.to_string()),
        }
    }

    fn settings(&self) -> shaderc::Result<shaderc::CompileOptions<'_>> {
        let mut settings = settings_for(self.language)?;
        for (name, value) in &self.options.defines {
            settings.add_macro_definition(name, Some(value));
        }
        settings.set_include_callback(|wanted, _, from, depth| {
            let (id, content) =
                self.includes.open(wanted, file_id(from).unwrap_or(MAIN_FILE), depth)?;
            Ok(ResolvedInclude { resolved_name: file_name(id), content })
        });
        Ok(settings)
    }

    /// Reads the `FILE:LINE: error: MESSAGE` lines of a log, the first of each source line.
    fn diagnostics(&self, log: &str) -> Vec<Diagnostic> {
        let located = |entry: &str| {
            let (place, message) = entry.split_once(": error: ")?;
            let (file, line) = place.split_once(':')?;
            let message = message.trim_start_matches("'' : ").trim().into();
            Some(self.includes.diagnostic(file_id(file)?, Some(line.parse().ok()?), message))
        };
        let mut found: Vec<_> = log.lines().filter_map(located).collect();
        found.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
        found.truncate(MAX_DIAGNOSTICS);
        if found.is_empty() {
            let log = log.replace(&format!("{}: ", file_name(MAIN_FILE)), "");
            found.push(self.includes.diagnostic(MAIN_FILE, None, log.trim().into()));
        }
        found
    }
}

/// One for the whole process: dropping the last discards glslang's tables, which are slow to build.
fn compiler() -> shaderc::Result<&'static Compiler> {
    static COMPILER: LazyLock<shaderc::Result<Compiler>> = LazyLock::new(Compiler::new);
    COMPILER.as_ref().map_err(|error| shaderc::Error::InitializationError(error.to_string()))
}

/// Nothing is optimised: drivers do that, and shaderc would strip the names that binding needs.
fn settings_for<'a>(language: Language) -> shaderc::Result<shaderc::CompileOptions<'a>> {
    let mut settings = shaderc::CompileOptions::new()?;
    settings.set_suppress_warnings();
    settings.set_auto_bind_uniforms(true);
    match language {
        Language::Glsl => settings.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32),
        Language::Hlsl => {
            settings.set_source_language(SourceLanguage::HLSL);
            // For later targets, shaderc 2023.2 fails on structured buffers.
            settings.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
            // As in Direct3D, `min`, `max`, `clamp` and `saturate` then prefer a number to a NaN.
            settings.set_nan_clamp(true);
        }
    }
    Ok(settings)
}

fn has_hlsl() -> bool {
    let probe = || {
        let (text, settings) =
            ("[numthreads(1, 1, 1)] void main() {}", settings_for(Language::Hlsl)?);
        compiler()?.compile_into_spirv(text, ShaderKind::Compute, "probe", "main", Some(&settings))
    };
    static HAS_HLSL: OnceLock<bool> = OnceLock::new();
    *HAS_HLSL.get_or_init(|| probe().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Source;

    #[test]
    fn a_compiler_without_hlsl_is_named_as_the_cause_of_errors_in_hlsl() {
        let (source, options) = (Source::from_text("a.hlsl", "").unwrap(), &Default::default());
        let includes = &Includes::new(&source, options);
        let message = |language, has_hlsl| {
            let job = Job { language, stage: Stage::Compute, entry: "main", includes, options };
            let error = shaderc::Error::CompilationError(1, "file0:3: error: syntax".into());
            job.explain(error, has_hlsl).to_string()
        };
        let lacking = || false;
        assert!(message(Language::Hlsl, lacking).contains("built without HLSL; install"));
        assert_eq!(message(Language::Glsl, lacking), "a.hlsl:3: syntax");
        assert_eq!(message(Language::Hlsl, has_hlsl), "a.hlsl:3: syntax");
    }
}
