//! Forms that glslang would crash on or silently misread, and that no correction covers.

use rspirv::dr::{Module, Operand};

use super::declarations::{Declaration, numeric_shape, resolve};
use super::tokens::Tokens;

const MISSING_INTRINSICS: [&str; 8] = [
    "abort",
    "CheckAccessFullyMapped",
    "errorf",
    "GetRenderTargetSampleCount",
    "GetRenderTargetSamplePosition",
    "msad4",
    "noise",
    "printf",
];

/// The token that is refused, and what to change.
pub type Refusal = (usize, String);

pub fn check_source(
    tokens: &Tokens,
    declared: &[Declaration],
    entry: &Declaration,
) -> Result<(), Refusal> {
    // glslang would take a group of one thread.
    let mut head =
        (0..entry.at).rev().map(|index| tokens.at(index)).take_while(|&it| it != ";" && it != "}");
    if !head.any(|word| word.eq_ignore_ascii_case("numthreads")) {
        return Err((entry.at, format!("put `[numthreads(x, y, z)]` before `{}`", entry.name)));
    }
    for name in MISSING_INTRINSICS
        .into_iter()
        .filter(|&name| declared.iter().all(|found| found.name != name))
    {
        if let Some(call) =
            tokens.find(name).into_iter().rfind(|&index| tokens.at(index + 1) == "(")
        {
            return Err((call, format!("`{name}` is not supported; remove it or write your own")));
        }
    }
    for found in declared {
        if let Some(message) =
            uniform_const(tokens, found).or_else(|| flat_list(tokens, declared, found))
        {
            return Err((found.at, message));
        }
    }
    Ok(())
}

/// Refuses resources that cannot be bound, if the kernel in `module` uses them.
pub fn check_resources(
    tokens: &Tokens,
    declared: &[Declaration],
    module: &Module,
) -> Result<(), Refusal> {
    for found in declared.iter().filter(|found| found.is_global() && found.is_resource()) {
        let change = match found.type_name.trim_start_matches("RW") {
            _ if tokens.at(found.at + 1) == "[" => "an array of resources; declare each by itself",
            "Buffer" => {
                "a typed buffer; declare it as a `StructuredBuffer` or `RWStructuredBuffer`"
            }
            "Texture1D" | "Texture1DArray" | "sampler1D" => {
                "a 1D texture; use a 2D one of height 1"
            }
            "TextureCube" | "TextureCubeArray" | "samplerCUBE" => {
                "a cube map; use a `Texture2DArray`"
            }
            "Texture2DMS" | "Texture2DMSArray" => "multisampled; resolve it to a `Texture2D` first",
            "SamplerComparisonState" => {
                "a comparison sampler; use `Gather`, and compare in the kernel"
            }
            _ => continue,
        };
        let name = Operand::from(found.name.as_str());
        if module.debug_names.iter().any(|named| named.operands.get(1) == Some(&name)) {
            return Err((
                found.at,
                format!("`{}` is not supported, since it is {change}", found.name),
            ));
        }
    }
    Ok(())
}

/// glslang takes a global `const` for a constant. In Unity it is a uniform that starts as zero.
fn uniform_const(tokens: &Tokens, found: &Declaration) -> Option<String> {
    let is_uniform = found.is_input(tokens)
        && !found.is_resource()
        && found.has("const")
        && !found.has("uniform");
    (is_uniform && tokens.find(&found.name).len() > 1).then(|| {
        format!(
            "`{}` is `const` but not `static`, which in Unity is a uniform whose initial value is \
             ignored; add `static` for a constant, or remove `const` to set it by name",
            found.name
        )
    })
}

/// glslang makes a whole element of each number in `float2 a[] = { 1, 2, 3, 4 }`.
fn flat_list(tokens: &Tokens, declared: &[Declaration], found: &Declaration) -> Option<String> {
    if tokens.text(found.at + 1..found.at + 3) != "[ ]" {
        return None;
    }
    let is_composite = numeric_shape(&found.type_name)
        .is_some_and(|shape| shape.len() > 1 || shape > "1")
        || tokens.find(&found.type_name).iter().any(|&index| tokens.before(index) == "struct")
        || tokens.at(found.at + 3) == "[";
    let end = tokens.expression_end(found.at);
    let first = (found.at..end).find(|&index| tokens.at(index) == "{")? + 1;
    let is_part_of_scalar = |index: usize| match tokens.at(index) {
        "-" | "+" | "*" | "/" | "." => true,
        word if tokens.before(index) == "." => word.len() == 1,
        _ if tokens.is_number(index) || tokens.at(index + 1) == "." => true,
        _ => resolve(declared, tokens, index)
            .is_some_and(|it| numeric_shape(&it.type_name) == Some("")),
    };
    let starts_with_scalar = (first..tokens.expression_end(first)).all(is_part_of_scalar);
    (is_composite && starts_with_scalar).then(|| {
        format!(
            "`{}` is filled from a flat list; put braces around each element's numbers",
            found.name
        )
    })
}
