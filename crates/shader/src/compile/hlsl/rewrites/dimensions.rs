//! Makes buffers and textures report Direct3D's sizes.
//!
//! glslang counts a byte-address buffer in words, reports a structured buffer's padded stride, and
//! does not know a texture's `Length`.

use crate::compile::hlsl::declarations::{declarations, resolve};
use crate::compile::hlsl::tokens::Tokens;

pub fn apply(tokens: &mut Tokens) {
    let (original, declared) = (tokens.clone(), declarations(tokens));
    for dot in original.find(".") {
        let (member, Some(object)) = (original.at(dot + 1), dot.checked_sub(1)) else { continue };
        if !matches!(member, "Length" | "GetDimensions") || original.before(object) == "." {
            continue;
        }
        let Some(resource) = resolve(&declared, &original, object) else { continue };
        let (name, kind) = (&resource.name, resource.type_name.trim_start_matches("RW"));
        let measure = format!("{name}.GetDimensions(massdraw_x)");
        if member == "Length" {
            let length = match kind {
                "Texture2D" => format!(
                    "({name}.GetDimensions(massdraw_x, massdraw_y), uint2(massdraw_x, massdraw_y))"
                ),
                "Texture3D" => format!(
                    "({name}.GetDimensions(massdraw_x, massdraw_y, massdraw_z), uint3(massdraw_x, massdraw_y, massdraw_z))"
                ),
                _ => continue,
            };
            tokens.replace(object..dot + 2, &length);
            continue;
        }
        let (first_end, close) = (tokens.expression_end(dot + 3), tokens.closing(dot + 2));
        if close == tokens.len() {
            continue;
        }
        let first = tokens.text(dot + 3..first_end);
        if kind == "ByteAddressBuffer" {
            tokens.replace(object..close + 1, &format!("({measure}, {first} = 4 * massdraw_x)"));
        } else if kind.ends_with("StructuredBuffer") && first_end < close {
            // The pass `packed_buffers` puts the stride in place of the marked length.
            let stride =
                format!("{} = massdraw_stride_of(massdraw_x)", tokens.text(first_end + 1..close));
            tokens.replace(
                object..close + 1,
                &format!("({measure}, {first} = massdraw_x, {stride})"),
            );
        }
    }
}
