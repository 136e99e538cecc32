//! Unity's HLSL, with Direct3D's results, on top of glslang.
//!
//! The text is preprocessed, checked for `slips` and `refusals`, corrected by `rewrites` and `folding`,
//! given the parts of the `prelude` that it needs, compiled, and corrected again by `passes`.

mod advice;
mod declarations;
mod folding;
mod group_size;
mod passes;
mod pragmas;
mod prelude;
mod refusals;
mod rewrites;
mod slips;
mod tokens;

pub use pragmas::Pragmas;

use super::includes::MAIN_FILE;
use super::shaderc::{Job, file_name};
use super::{CompileError, CompileOptions, Compiled, Result};
use folding::Guards;
use tokens::Tokens;

/// Our stand-ins for Unity's own headers, used when no file of that name is found.
pub const UNITY_HEADERS: [(&str, &str); 2] = [
    ("HLSLSupport.cginc", include_str!("include/HLSLSupport.cginc")),
    (UNITY_CG, include_str!("include/UnityCG.cginc")),
];
const UNITY_CG: &str = "UnityCG.cginc";

pub(super) fn compile(job: &Job<'_>) -> Result<Compiled> {
    let platform = include_str!("include/platform.hlsl");
    let main =
        format!("{platform}#line 1 \"{}\"\n{}", file_name(MAIN_FILE), job.includes.source.text);
    let written = Tokens::read(&job.preprocess(&main)?);
    let declared = declarations::declarations(&written);
    let refuse = |(index, message)| job.includes.error_at((written.place(index), message));
    let Some(entry) = declared.iter().rfind(|found| found.name == job.entry && found.is_global())
    else {
        let message =
            format!("`#pragma kernel {}` names no function; correct either name", job.entry);
        return Err(job.includes.source.error(message));
    };
    slips::check(&written, entry).map_err(refuse)?;
    refusals::check_source(&written, &declared, entry).map_err(refuse)?;

    let mut tokens = written.clone();
    rewrites::apply(&mut tokens);
    let prelude = prelude::for_tokens(&tokens, job.includes.included(UNITY_CG));
    // The defines have been expanded, and must not reach the prelude.
    let options = CompileOptions::default().cache(job.options.cache.clone());
    let job = Job { options: &options, ..*job };
    let source = |tokens: &Tokens| rewrites::case_labels::checked(tokens).to_source();
    let compile = |tokens: &Tokens| {
        let compile = |tokens: &Tokens| job.compile(&(prelude.clone() + &source(tokens)));
        group_size::trial(tokens).as_ref().map(compile).transpose()?;
        compile(tokens)
    };
    let guards = Guards::for_tokens(&tokens);
    // The search for guards that fit may compile many times, so it is cached as a whole.
    let words = job.cached(&[&prelude, &source(&guards.all())], || guards.compile(compile));
    let words = words.map_err(|error| advice::add(error, &tokens, job.includes, compile))?;
    let module = rspirv::dr::load_words(words);
    let module = module.map_err(|error| CompileError::Compiler(error.to_string()))?;
    refusals::check_resources(&written, &declared, &module).map_err(refuse)?;

    let inputs = declared.into_iter().filter(|found| found.is_input(&written));
    let globals = inputs.map(|found| found.name).collect();
    Ok(Compiled { words: passes::apply(module), globals })
}
