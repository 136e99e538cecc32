//! In Unity, a variable declared by `for` lasts to the end of the block around the loop.
//!
//! glslang ends it with the loop, so a later use fails, or means an outer variable of that name.

use crate::compile::hlsl::declarations::{Declaration, declarations, resolve};
use crate::compile::hlsl::tokens::Tokens;

pub fn apply(tokens: &mut Tokens) {
    let mut declared = declarations(tokens);
    for keyword in tokens.find("for") {
        let Some(start) = statement_start(tokens, keyword) else { continue };
        let (header, block) = (keyword + 1, tokens.enclosing(keyword));
        let Some(semicolon) =
            (header..tokens.closing(header)).find(|&index| tokens.at(index) == ";")
        else {
            continue;
        };

        let is_counter = |found: &Declaration| found.enclosing == Some(header);
        let in_unity: Vec<_> =
            declared.iter().map(|found| with_unity_scope(tokens, found)).collect();
        let counters: Vec<_> = declared.iter().filter(|found| is_counter(found)).collect();
        let uses: Vec<_> = (header..block.map_or(header, |open| tokens.closing(open)))
            .filter(|&index| {
                tokens.before(index) != "." && counters.iter().any(|it| it.name == tokens.at(index))
            })
            .filter(|&index| {
                resolve(&in_unity, tokens, index)
                    .is_some_and(|found| (header..semicolon).contains(&found.at))
            })
            .collect();
        if uses.iter().all(|&index| resolve(&declared, tokens, index).is_some_and(is_counter)) {
            continue;
        }
        // A new name keeps the moved declaration from clashing with another in the block.
        for index in uses {
            tokens.replace(index..index + 1, &format!("{}_of_loop_{keyword}", tokens.at(index)));
        }
        let declaration = tokens.text(header + 1..semicolon + 1);
        tokens.replace(header + 1..semicolon, "");
        tokens.insert(start, &declaration);
        declared = declarations(tokens);
    }
}

fn with_unity_scope(tokens: &Tokens, found: &Declaration) -> Declaration {
    let header = found.enclosing.filter(|&open| tokens.before(open) == "for");
    let outer = header.filter(|&open| statement_start(tokens, open - 1).is_some());
    Declaration {
        enclosing: outer.map_or(found.enclosing, |open| tokens.enclosing(open)),
        ..found.clone()
    }
}

/// Where the loop starts, with its attributes, unless it is the bare body of another statement.
fn statement_start(tokens: &Tokens, keyword: usize) -> Option<usize> {
    let mut start = keyword;
    while tokens.before(start) == "]" {
        start = tokens.opening(start - 1);
    }
    matches!(tokens.before(start), ";" | "{" | "}").then_some(start)
}
