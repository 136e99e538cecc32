//! Takes `[unroll]` off a loop that counts to a large number. shaderc would unroll it whatever its
//! length, until memory runs out.

use std::collections::HashSet;

use crate::compile::hlsl::declarations::declarations;
use crate::compile::hlsl::tokens::Tokens;

const MOST_UNROLLED: u32 = 1024;

pub fn apply(tokens: &mut Tokens) {
    let hints = tokens.find("unroll");
    if hints.is_empty() {
        return;
    }
    let mut large = HashSet::new();
    for found in declarations(tokens).into_iter().filter(|found| found.has("const")) {
        if (found.at..tokens.expression_end(found.at)).any(|index| is_large(tokens, index, &large))
        {
            large.insert(found.name);
        }
    }
    for hint in hints {
        let close = tokens.closing(hint.saturating_sub(1));
        let is_hint = tokens.before(hint) == "[" && matches!(tokens.at(close + 1), "for" | "while");
        if is_hint
            && (close..tokens.closing(close + 2)).any(|index| is_large(tokens, index, &large))
        {
            tokens.replace(hint - 1..close + 1, "");
        }
    }
}

/// Whether the token is a number other than a small whole one, or the name of such a constant.
fn is_large(tokens: &Tokens, index: usize, constants: &HashSet<String>) -> bool {
    let text = tokens.at(index);
    let is_small = text.trim_end_matches('u').parse().is_ok_and(|it: u32| it <= MOST_UNROLLED);
    tokens.is_number(index) && !is_small || constants.contains(text)
}
