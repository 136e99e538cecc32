use crate::compile::options::check_define;
use crate::compile::text::{self, is_identifier};
use crate::compile::{CompileError, CompileOptions, Diagnostic, Result};
use crate::keywords;

/// What a file's `#pragma kernel` and `#pragma multi_compile` lines say.
///
/// As in Unity, they count only in the main file, and whatever `#if` stands around them.
#[derive(Debug, Default)]
pub struct Pragmas {
    /// Each kernel's name, and its defines as `NAME` or `NAME=VALUE`.
    pub kernels: Vec<(String, Vec<String>)>,
    pub keyword_lines: Vec<Vec<String>>,
}

impl Pragmas {
    pub fn read(file: &str, text: &str) -> Result<Self> {
        let mut pragmas = Self::default();
        for (line, name, mut words) in text::pragmas(text) {
            let fault = |message| Diagnostic { file: file.into(), line: Some(line), message };
            let check = |defines: &[String]| {
                let mut defines = defines.iter().map(|define| name_and_value(define));
                let checked = defines.try_for_each(|(name, value)| check_define(name, value));
                checked.map_err(|error| fault(error.to_string()))
            };
            if name == "kernel" {
                if !words.first().is_some_and(|kernel| is_identifier(kernel)) {
                    return Err(
                        fault("`#pragma kernel` needs the name of a function".into()).into()
                    );
                }
                let kernel = words.remove(0);
                let defines = words.join(" ").replace(" =", "=").replace("= ", "=");
                let defines: Vec<_> = defines.split_whitespace().map(String::from).collect();
                check(&defines)?;
                pragmas.kernels.push((kernel, defines));
            } else if name.starts_with("multi_compile") || name.starts_with("shader_feature") {
                if name.starts_with("shader_feature") && words.len() == 1 {
                    words.insert(0, "_".into());
                }
                check(&words)?;
                pragmas.keyword_lines.push(words);
            }
        }
        Ok(pragmas)
    }

    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        keywords::all(&self.keyword_lines)
    }

    /// `options` with the defines of `kernel` and of the `chosen` keywords.
    pub fn apply(
        &self,
        file: &str,
        kernel: &str,
        chosen: &[String],
        options: &CompileOptions,
    ) -> Result<CompileOptions> {
        let Some((_, defines)) = self.kernels.iter().find(|(name, _)| name == kernel) else {
            let known = self.kernels.iter().map(|(name, _)| name.clone()).collect();
            return Err(CompileError::UnknownKernel {
                file: file.into(),
                wanted: kernel.into(),
                known,
            });
        };
        let enabled = &options.keywords;
        if let Some(wanted) =
            enabled.iter().find(|&word| self.keywords().all(|known| known != word))
        {
            let known = self.keywords().map(String::from).collect();
            return Err(CompileError::UnknownKeyword {
                file: file.into(),
                wanted: wanted.clone(),
                known,
            });
        }
        Ok(chosen.iter().chain(defines).fold(options.clone(), |options, define| {
            let (name, value) = name_and_value(define);
            options.define(name, value)
        }))
    }
}

fn name_and_value(define: &str) -> (&str, &str) {
    define.split_once('=').unwrap_or((define, "1"))
}
