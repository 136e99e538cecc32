//! Two forms that glslang mistranslates: reading `m._m03_m13_m23`, and `(float3x3)1`, which it
//! fills with zeros.

use std::collections::BTreeSet;

use crate::compile::hlsl::declarations::{declarations, numeric_shape, resolve};
use crate::compile::hlsl::tokens::Tokens;

pub fn apply(tokens: &mut Tokens) {
    cast_through_float(tokens);
    read_swizzles(tokens);
}

fn cast_through_float(tokens: &mut Tokens) {
    let (original, declared) = (tokens.clone(), declarations(tokens));
    for close in original.find(")") {
        let is_matrix = numeric_shape(original.before(close)).is_some_and(|shape| shape.len() == 3);
        if !is_matrix || original.at(close.wrapping_sub(2)) != "(" {
            continue;
        }
        let operand = close + if original.at(close + 1) == "-" { 2 } else { 1 };
        let is_scalar_variable = resolve(&declared, &original, operand)
            .is_some_and(|found| numeric_shape(&found.type_name) == Some(""));
        if original.is_number(operand) || is_scalar_variable && original.at(operand + 1) != "." {
            tokens.insert(close + 1, "(float)");
        }
    }
}

/// Each swizzle becomes a call, to a function with an overload for each matrix that is large enough.
fn read_swizzles(tokens: &mut Tokens) {
    let mut functions = BTreeSet::new();
    let mut limit = tokens.len();
    while let Some(dot) =
        (0..limit).rfind(|&dot| tokens.at(dot) == "." && !tokens.is_assignment(dot + 2))
    {
        limit = dot;
        let swizzle = tokens.at(dot + 1).to_owned();
        let Some(cells) = cells(&swizzle).filter(|cells| (2..=4).contains(&cells.len())) else {
            continue;
        };
        let values: Vec<_> =
            cells.iter().map(|[row, column]| format!("m[{row}][{column}]")).collect();
        let [rows, columns] =
            [0, 1].map(|axis| cells.iter().fold(2, |size, cell| size.max(cell[axis] + 1)));
        for (rows, columns) in
            (rows..=4).flat_map(|rows| (columns..=4).map(move |columns| (rows, columns)))
        {
            let (vector, values) = (format!("float{}", values.len()), values.join(","));
            functions.insert(format!(
                "{vector} massdraw{swizzle}(float{rows}x{columns} m) {{ return {vector}({values}); }}"
            ));
        }
        let start = tokens.variable_start(dot);
        tokens.replace(dot..dot + 2, ")");
        tokens.insert(start, &format!("massdraw{swizzle}("));
        limit += 2;
    }
    tokens.insert(0, &functions.into_iter().collect::<String>());
}

/// The rows and columns, from 0, that `_m00_m11` or `_11_22` names.
fn cells(swizzle: &str) -> Option<Vec<[u8; 2]>> {
    let cell = |cell: &str| match *cell.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some([row - b'0', column - b'0']),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some([row - b'1', column - b'1']),
        _ => None,
    };
    swizzle.strip_prefix('_')?.split('_').map(cell).collect()
}
