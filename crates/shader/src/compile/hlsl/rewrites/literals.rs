//! Spells literals and types as glslang needs them.

use crate::compile::hlsl::declarations::numeric_shape;
use crate::compile::hlsl::tokens::Tokens;

pub fn apply(tokens: &mut Tokens) {
    for index in (0..tokens.len()).rev() {
        let (text, next) = (tokens.at(index), tokens.at(index + 1));
        if text == "unsigned" && next.starts_with("int") && numeric_shape(next).is_some() {
            tokens.replace(index..index + 2, &format!("u{next}"));
        } else if text == "1.INF" {
            // The preprocessor prints `1.#INF` without its hash.
            tokens.replace(index..index + 1, "1.#INF");
        } else if tokens.is_number(index)
            && tokens.is_name(index + 1)
            && let Some(whole) = text.strip_suffix('.')
        {
            // The dot of `1.xxx` has been taken for a decimal point.
            tokens.replace(index..index + 1, &format!("({whole})."));
        } else if wraps_negative(text) && (tokens.before(index), text) != ("-", "2147483648") {
            tokens.replace(index..index + 1, &format!("{text}u"));
        }
    }
}

/// glslang makes any plain integer an `int`, so that `x / 0xFFFFFFFF` divides a float by -1.
fn wraps_negative(literal: &str) -> bool {
    let value = match literal.strip_prefix("0x").or(literal.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None if literal.starts_with('0') => u32::from_str_radix(literal, 8),
        None => literal.parse(),
    };
    value.is_ok_and(|value| i32::try_from(value).is_err())
}
