//! Makes glslang's errors about code that Unity accepts say where it is, and what to change.

use super::tokens::Tokens;
use crate::compile::includes::Includes;
use crate::compile::lexer::Place;
use crate::compile::{CompileError, Result};

/// How shaderc begins an error in its own SPIR-V, for which it gives no line.
const MISTRANSLATED: &str = "failed to optimize: ";

/// A part of glslang's message, and the advice for it.
const ADVICE: &[(&str, &str)] = &[
    ("cannot store to Uniform", "copy the uniform to a local variable, and change that"),
    ("partial image updates", "read the texel into a variable, change it, and write it back whole"),
    ("ambiguous best function", "cast the arguments to one type; pass matrices row by row"),
    (
        "no matching overloaded",
        "check the name and arguments, and give no function an intrinsic's name",
    ),
    ("'Length'", "call `GetDimensions`"),
    ("Reserved word", "this word is not supported; rename it, or write the code without it"),
    ("'constructor' :  cannot convert", "in an initialiser list, put braces around each element"),
    ("wrong number of structure members", "put braces around each member's numbers"),
    ("must be a constant integer", "the same goes for a `case` label, and for `numthreads`"),
    (
        "mistranslates this: Atomic",
        "cast the value to the target's type, which is `uint` in a byte-address buffer",
    ),
    ("mistranslates this: GLSL.std.450", "if an argument is a matrix, pass its rows one by one"),
    ("mistranslates this", "cast the operands to one type, and use only matrices of floats"),
];

/// `error` came from `compile` on `tokens`.
pub fn add(
    mut error: CompileError,
    tokens: &Tokens,
    includes: &Includes<'_>,
    compile: impl Fn(&Tokens) -> Result<Vec<u32>>,
) -> CompileError {
    let CompileError::Invalid(diagnostics) = &mut error else { return error };
    for diagnostic in diagnostics {
        if let Some(fault) = fault_in(&diagnostic.message) {
            let message = format!("glslang mistranslates this: {fault}");
            let has_fault = |tokens: &Tokens| {
                compile(tokens).is_err_and(|it| fault_in(&it.to_string()) == Some(fault))
            };
            let place = locate(tokens, has_fault);
            *diagnostic = includes.diagnostic(
                place.unwrap_or_default().file,
                place.map(|it| it.line),
                message,
            );
        }
        if let Some((_, advice)) = ADVICE.iter().find(|(part, _)| diagnostic.message.contains(part))
        {
            diagnostic.message += &format!("; {advice}");
        }
    }
    error
}

/// The validator's words, up to any id, since those change from one compilation to the next.
fn fault_in(message: &str) -> Option<&str> {
    message.split_once(MISTRANSLATED)?.1.split(['\n', '\'', '%']).next()
}

/// Finds the statement at fault by halving. glslang emits no code after a `discard`.
fn locate(tokens: &Tokens, has_fault: impl Fn(&Tokens) -> bool) -> Option<Place> {
    let starts: Vec<_> =
        (0..tokens.len()).filter(|&index| starts_statement(tokens, index)).collect();
    let sound = starts.partition_point(|&first_skipped| {
        let mut shortened = tokens.clone();
        for &start in starts.iter().rev().take_while(|&&start| start >= first_skipped) {
            shortened.insert(start, "discard;");
        }
        !has_fault(&shortened)
    });
    Some(tokens.place(starts[sound.checked_sub(1)?]))
}

fn starts_statement(tokens: &Tokens, index: usize) -> bool {
    let is_code = |open: usize| {
        tokens.at(open) == "{"
            && (matches!(tokens.before(open), ")" | "else" | "do")
                || starts_statement(tokens, open))
    };
    matches!(tokens.before(index), ";" | "{" | "}")
        && !matches!(tokens.at(index), "else" | "while" | "case" | "default" | "}" | ";" | ",")
        && tokens.enclosing(index).is_some_and(is_code)
}
