//! Keeps the compiler from working out at compile time what it would get wrong.
//!
//! It folds `%` with the divisor's sign, a shift by 32 to 0, `<` of constant vectors to one `bool`,
//! and `*` of constant matrices as a matrix product. Once folded, no pass can correct them. A guard
//! is a factor of 1 that the compiler cannot see through, or a `const` taken away.

use super::declarations::{declarations, numeric_shape};
use super::tokens::Tokens;
use crate::compile::Result;

pub struct Guards<'a> {
    tokens: &'a Tokens,
    sites: Vec<usize>,
}

impl<'a> Guards<'a> {
    pub fn for_tokens(tokens: &'a Tokens) -> Self {
        Self { tokens, sites: sites(tokens) }
    }

    /// The tokens with every guard.
    pub fn all(&self) -> Tokens {
        guarded(self.tokens, &self.sites)
    }

    /// Runs `compile` on the tokens with as many guards as they can take.
    ///
    /// An array size or `case` label must stay constant. Only the compiler knows which expressions
    /// those are, so when the guards break the code, they are tried in halves.
    pub fn compile(&self, compile: impl Fn(&Tokens) -> Result<Vec<u32>>) -> Result<Vec<u32>> {
        let attempt = |tokens: &Tokens, sites: &[usize]| {
            let guarded = guarded(tokens, sites);
            compile(&guarded).map(|words| (guarded, words))
        };
        let mut best = match attempt(self.tokens, &self.sites) {
            Err(_) if !self.sites.is_empty() => attempt(self.tokens, &[])?,
            outcome => return Ok(outcome?.1),
        };
        let mut pending = vec![&self.sites[..]];
        while let Some(some) = pending.pop() {
            match attempt(&best.0, some) {
                Ok(better) => best = better,
                Err(_) if some.len() > 1 => {
                    let (later, earlier) = some.split_at(some.len() / 2);
                    pending.extend([earlier, later]);
                }
                Err(_) => {}
            }
        }
        Ok(best.1)
    }
}

fn guarded(tokens: &Tokens, sites: &[usize]) -> Tokens {
    let mut guarded = tokens.clone();
    sites.iter().for_each(|&site| guard(&mut guarded, site));
    guarded
}

/// Where guards go, last first.
fn sites(tokens: &Tokens) -> Vec<usize> {
    let declared = declarations(tokens);
    let needs_factor = |&index: &usize| match tokens.at(index) {
        "%" => true,
        "<<" | ">>" | "<<=" | ">>=" => {
            let count = tokens.at(index + 1).trim_end_matches('u').parse::<u32>();
            !count.is_ok_and(|count| count < 32) || matches!(tokens.at(index + 2), "+" | "-" | "*")
        }
        // This factor also tells the pass `matrix_product` that the product came from no `*`.
        "mul" => {
            tokens.at(index + 1) == "("
                && declared.binary_search_by_key(&index, |found| found.at).is_err()
        }
        _ => false,
    };
    let mut sites: Vec<_> = (0..tokens.len()).filter(needs_factor).collect();
    for found in &declared {
        let is_composite = numeric_shape(&found.type_name).is_some_and(|shape| !shape.is_empty());
        if is_composite && tokens.at(found.at + 1) == "=" {
            let qualifiers = (0..found.at).rev().take(1 + found.qualifiers.len());
            sites.extend(qualifiers.filter(|&index| tokens.at(index) == "const"));
        }
    }
    sites.sort_unstable_by(|a, b| b.cmp(a));
    sites.dedup();
    sites
}

fn guard(tokens: &mut Tokens, site: usize) {
    match tokens.at(site) {
        "const" => tokens.replace(site..site + 1, ""),
        "mul" => {
            tokens.insert(tokens.expression_end(site + 2), ") * massdraw_one");
            tokens.insert(site + 2, "(");
        }
        "%" => tokens.insert(site, "* massdraw_one"),
        _ => tokens.insert(site + 1, "massdraw_one *"),
    }
}
