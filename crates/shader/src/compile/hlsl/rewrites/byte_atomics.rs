//! Casts the values of a byte-address buffer's atomics to `uint`, which glslang forgets to do.
//!
//! `InterlockedMin` and `InterlockedMax` are left to fail, since an `int` makes them signed.

use crate::compile::hlsl::tokens::Tokens;

pub fn apply(tokens: &mut Tokens) {
    for dot in tokens.find(".") {
        let values = match tokens.at(dot + 1).strip_prefix("Interlocked") {
            Some("Add" | "And" | "Or" | "Xor" | "Exchange") => 1,
            Some("CompareExchange" | "CompareStore") => 2,
            _ => continue,
        };
        let mut comma = tokens.expression_end(dot + 3);
        for _ in 0..values {
            if tokens.at(comma) == "," {
                tokens.insert(tokens.expression_end(comma + 1), ")");
                tokens.insert(comma + 1, "(uint)(");
                comma = tokens.expression_end(comma + 1);
            }
        }
    }
}
