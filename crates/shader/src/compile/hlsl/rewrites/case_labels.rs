//! glslang crashes on a `case` label that is not constant. In an array's size, that is an error.

use crate::compile::hlsl::tokens::Tokens;

/// Must come after every other change, so that each label and its check stay the same.
pub fn checked(tokens: &Tokens) -> Tokens {
    let mut tokens = tokens.clone();
    for keyword in tokens.find("case") {
        let colon = tokens.expression_end(keyword + 1);
        if tokens.at(colon) == ":" {
            let label = tokens.text(keyword + 1..colon);
            tokens.replace(
                colon..colon + 1,
                &format!(": {{ int massdraw_label[1 + 0 * (int)({label})]; }}"),
            );
        }
    }
    tokens
}
