//! Adds the change to make to glslang's errors about code that Unity accepts.

use crate::compile::CompileError;

/// A part of glslang's message, and the advice for it.
const ADVICE: [(&str, &str); 8] = [
    ("can't modify a uniform", "copy the uniform to a local variable, and change that"),
    ("partial image updates", "read the texel into a variable, change it, and write it back whole"),
    ("ambiguous best function", "cast the arguments to one type; pass matrices row by row"),
    ("'Length'", "call `GetDimensions`"),
    ("Reserved word", "this word is not supported; rename it, or write the code without it"),
    ("'constructor' :  cannot convert", "in an initialiser list, put braces around each element"),
    ("wrong number of structure members", "put braces around each member's numbers"),
    (
        "failed to optimize",
        "the compiler mistranslates something in this kernel. Known causes: a matrix passed to a \
         function of numbers such as `abs` (pass its rows), a matrix of integers (use floats), and \
         an atomic whose value has another type than its target (cast it)",
    ),
];

pub fn add(mut error: CompileError) -> CompileError {
    if let CompileError::Invalid(diagnostics) = &mut error {
        for diagnostic in diagnostics {
            if let Some((_, advice)) =
                ADVICE.iter().find(|(part, _)| diagnostic.message.contains(part))
            {
                diagnostic.message += &format!("; {advice}");
            }
        }
    }
    error
}
