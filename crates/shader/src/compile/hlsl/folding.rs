//! Keeps the compiler from working out at compile time what it would get wrong.
//!
//! It folds `%` with the divisor's sign, `<` of constant vectors to one `bool`, and `*` of constant
//! matrices as a matrix product. Once folded, no pass can correct them.

use super::declarations::{declarations, numeric_shape};
use super::tokens::Tokens;
use crate::compile::Result;

/// Runs `compile` on the tokens with as many guards as they can take.
///
/// An array size or `case` label must stay constant. Only the compiler knows which expressions
/// those are, so when the guards break the code, they are tried one by one.
pub fn compile_guarded(
    tokens: &Tokens,
    compile: impl Fn(&Tokens) -> Result<Vec<u32>>,
) -> Result<Vec<u32>> {
    let sites = sites(tokens);
    let mut guarded = tokens.clone();
    sites.iter().for_each(|&site| guard(&mut guarded, site));
    let attempt = compile(&guarded);
    if attempt.is_ok() || sites.is_empty() {
        return attempt;
    }
    let mut best = (tokens.clone(), compile(tokens)?);
    for site in sites {
        let mut guarded = best.0.clone();
        guard(&mut guarded, site);
        if let Ok(words) = compile(&guarded) {
            best = (guarded, words);
        }
    }
    Ok(best.1)
}

/// Each `%`, and the `const` of each vector or matrix, last first.
fn sites(tokens: &Tokens) -> Vec<usize> {
    let mut sites = tokens.find("%");
    for found in declarations(tokens) {
        let is_composite = numeric_shape(&found.type_name).is_some_and(|shape| !shape.is_empty());
        if is_composite && tokens.at(found.at + 1) == "=" {
            let qualifiers = (0..found.at).rev().take(1 + found.qualifiers.len());
            sites.extend(qualifiers.filter(|&index| tokens.at(index) == "const"));
        }
    }
    sites.sort_unstable_by(|a, b| b.cmp(a));
    sites
}

fn guard(tokens: &mut Tokens, site: usize) {
    let guarded = if tokens.at(site) == "%" { "* massdraw_one %" } else { "" };
    tokens.replace(site..site + 1, guarded);
}
