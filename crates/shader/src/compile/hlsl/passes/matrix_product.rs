//! In HLSL, `*` multiplies matrices component by component. glslang treats it like `mul`.

use rspirv::spirv::{Op, Word};

use super::markers;
use crate::editor::{Editor, id_at, yield_value};

pub fn apply(editor: &mut Editor) {
    let one = markers::find(editor, markers::ONE_ID);
    editor.rewrite(|editor, product| {
        let (Op::MatrixTimesMatrix, Some(ty)) = (product.class.opcode, product.result_type) else {
            return;
        };
        let factors = [id_at(product, 0), id_at(product, 1)];
        if factors.iter().any(|&factor| one.is_some() && scaled_by(editor, factor) == one) {
            return;
        }
        let matrix = editor.definition(ty);
        let (row, count) = (id_at(matrix, 0), matrix.operands[1].unwrap_literal_bit32());
        let rows = (0..count).map(|index| {
            let rows = factors.map(|factor| editor.extract(row, factor, index));
            editor.emit(Op::FMul, row, &rows)
        });
        let rows: Vec<_> = rows.collect();
        yield_value(product, editor.emit(Op::CompositeConstruct, ty, &rows));
    });
}

/// The integer that `matrix` was just multiplied by, which is how `folding` marks `mul`.
fn scaled_by(editor: &Editor, matrix: Word) -> Option<Word> {
    let scale = id_at(editor.defined_by(matrix, Op::MatrixTimesScalar)?, 1);
    Some(id_at(editor.defined_by(scale, Op::ConvertSToF)?, 0))
}
