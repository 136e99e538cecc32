//! Writes `a *= b` out as `a = a * (b)`.
//!
//! glslang converts `b` to the type of `a` first, so that an `int` times 0.5 comes out as 0.

use std::ops::Range;

use crate::compile::hlsl::declarations::{Declaration, declarations, numeric_shape, resolve};
use crate::compile::hlsl::tokens::Tokens;

pub fn apply(tokens: &mut Tokens) {
    let mut temporaries = String::new();
    // Edits go from last to first, so they move no declaration that is still to be looked up.
    let declared = declarations(tokens);
    let mut limit = tokens.len();
    let is_compound =
        |text: &str| matches!(text, "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=");
    while let Some(operator) = (0..limit).rfind(|&index| is_compound(tokens.at(index))) {
        let (start, end) = (tokens.variable_start(operator), tokens.expression_end(operator + 1));
        let (first, target) = hoist_indices(tokens, &declared, start..operator, &mut temporaries);
        let expanded = format!("({first} {target} = {target} {} (", &tokens.at(operator)[..1]);
        tokens.insert(end, "))");
        let after = tokens.len() - (operator + 1);
        tokens.replace(start..operator + 1, &expanded);
        limit = tokens.len() - after;
    }
    tokens.insert(0, &temporaries);
}

/// The target is named twice, so each index with a side effect goes into a temporary. Returns the
/// assignments to those, and the target that uses them.
fn hoist_indices(
    tokens: &Tokens,
    declared: &[Declaration],
    Range { start, end }: Range<usize>,
    temporaries: &mut String,
) -> (String, String) {
    let (mut first, mut target) = (String::new(), String::new());
    let mut index = start;
    while index < end {
        let close = if tokens.at(index) == "[" { tokens.closing(index) } else { index };
        if (index..close).any(|inner| may_have_effect(tokens, inner)) {
            let name = format!("massdraw_index_{}", temporaries.len());
            *temporaries += &format!("static {} {name};", index_type(tokens, declared, index));
            first += &format!("{name} = ({}),", tokens.text(index + 1..close));
            target += &format!("[{name}]");
        } else {
            target += &format!(" {}", tokens.text(index..close + 1));
        }
        index = close + 1;
    }
    (first, target)
}

fn may_have_effect(tokens: &Tokens, index: usize) -> bool {
    let is_call = tokens.is_name(index) && tokens.at(index + 1) == "(";
    let is_constructor = numeric_shape(tokens.at(index)).is_some();
    is_call && !is_constructor || tokens.is_increment(index) || tokens.is_assignment(index)
}

fn index_type(tokens: &Tokens, declared: &[Declaration], open: usize) -> &'static str {
    let indexed = resolve(declared, tokens, open.wrapping_sub(1));
    match indexed.map(|found| found.type_name.as_str()) {
        Some("RWTexture2D" | "RWTexture1DArray") => "uint2",
        Some("RWTexture3D" | "RWTexture2DArray") => "uint3",
        _ => "uint",
    }
}
