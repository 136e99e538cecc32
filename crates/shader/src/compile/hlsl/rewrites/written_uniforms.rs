//! Gives each thread its own copy of a uniform that the code assigns to, as Unity's compiler does.
//!
//! A copy that is never written equals the uniform, so taking one too many changes nothing.

use std::collections::HashSet;

use crate::compile::hlsl::declarations::{Declaration, declarations};
use crate::compile::hlsl::tokens::Tokens;

/// Goes before the uniform's name, which the copy takes over. The pass `interface` removes it.
pub const RENAMED_UNIFORM: &str = "massdraw_uniform_";

/// The most that Direct3D allows. Compiling the copy takes quadratic time.
const LONGEST_ARRAY: u64 = 4096;

pub fn apply(tokens: &mut Tokens) {
    let declared = declarations(tokens);
    let declared_at: HashSet<_> = declared.iter().map(|found| found.at).collect();
    let targets = (0..tokens.len()).flat_map(|index| {
        let before = tokens.is_assignment(index) || tokens.is_increment(index);
        [
            before.then(|| tokens.variable_start(index)),
            tokens.is_increment(index).then_some(index + 1),
        ]
    });
    let targets = targets.flatten().filter(|index| !declared_at.contains(index));
    let written: HashSet<_> = targets.map(|index| tokens.at(index).to_owned()).collect();

    for uniform in declared.iter().rev() {
        let is_uniform =
            uniform.is_input(tokens) && !uniform.is_resource() && !uniform.has("const");
        if is_uniform && written.contains(&uniform.name) {
            copy(tokens, uniform);
        }
    }
}

fn copy(tokens: &mut Tokens, uniform: &Declaration) {
    let Declaration { name, type_name, at, .. } = uniform;
    let mut sizes_end = at + 1;
    while tokens.at(sizes_end) == "[" {
        sizes_end = tokens.closing(sizes_end) + 1;
    }
    if (*at..sizes_end).any(|index| tokens.at(index).parse().is_ok_and(|n: u64| n > LONGEST_ARRAY))
    {
        return;
    }
    let end = match uniform.cbuffer {
        Some(open) => Some(tokens.closing(open)),
        None => (*at..).take(tokens.len()).find(|&index| tokens.at(index) == ";"),
    };
    let Some(end) = end.filter(|&end| end < tokens.len()) else { return };
    let (renamed, sizes) = (format!("{RENAMED_UNIFORM}{name}"), tokens.text(at + 1..sizes_end));
    tokens.insert(end + 1, &format!("static {type_name} {name}{sizes} = {renamed};"));
    tokens.replace(*at..at + 1, &renamed);
}
