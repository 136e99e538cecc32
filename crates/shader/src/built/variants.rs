//! Compiles all variants of a file of kernels.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use super::kernels::{Binary, BuiltKernels, STAMP, Variant};
use crate::compile::{CompileError, CompileOptions, Source};
use crate::{Stage, keywords};

/// Kernels times combinations of keywords. So many take a minute or more to compile.
const MOST_VARIANTS: usize = 1024;

impl BuiltKernels {
    /// Compiles every variant, with no GPU. A keyword in `options` fixes its line.
    pub fn compile(source: &Source, options: &CompileOptions) -> Result<Vec<u8>, CompileError> {
        let kernels: Vec<_> = source.kernels().collect();
        let (lines, fixed) = (&source.pragmas.keyword_lines, &options.keywords);
        let most = MOST_VARIANTS.checked_div(kernels.len());
        let most = most.ok_or_else(|| source.error("it has no `#pragma kernel` line"))?;
        let combinations = keywords::combinations(lines, fixed, most);
        let combinations = combinations.filter(|all| all.len() <= most).ok_or_else(|| {
            source.error(format!(
                "its kernels and keywords make over {MOST_VARIANTS} variants; fix some lines \
                 with `CompileOptions::keyword`"
            ))
        })?;
        let wanted = kernels.iter().flat_map(|&kernel| {
            combinations.iter().map(move |chosen| (kernel.to_owned(), chosen.clone()))
        });
        let wanted: Vec<Variant> = wanted.collect();
        let compiled: Vec<_> = wanted
            .par_iter()
            .map(|(kernel, chosen)| source.compile_entry(kernel, Stage::Compute, chosen, options))
            .collect();

        let (mut variants, mut binaries, mut known) = (BTreeMap::new(), Vec::new(), HashMap::new());
        for (variant, compiled) in wanted.into_iter().zip(compiled) {
            let compiled = compiled.map_err(|error| in_variant(error, &variant))?;
            let binary: Binary = (compiled.bytes().to_vec(), compiled.globals);
            let index = known.entry(binary).or_insert_with_key(|binary| {
                binaries.push(binary.clone());
                binaries.len() - 1
            });
            variants.insert(variant, *index);
        }
        Ok(super::encode(STAMP, (kernels, lines, fixed, variants, binaries)))
    }
}

fn in_variant(mut error: CompileError, (kernel, chosen): &Variant) -> CompileError {
    if let CompileError::Invalid(diagnostics) = &mut error
        && let Some(first) = diagnostics.first_mut().filter(|_| !chosen.is_empty())
    {
        first.message += &format!(" (in `{kernel}` with {})", chosen.join(", "));
    }
    error
}
