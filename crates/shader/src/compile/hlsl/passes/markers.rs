//! The prelude's specialization constants, which carry marks through shaderc's optimiser.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};

use crate::editor::{Editor, id_at};

/// The constant id of `massdraw_one`. glslang takes ids up to 2,046.
pub const ONE_ID: u32 = 2045;
/// The constant id of `massdraw_stride_mark`.
pub const STRIDE_MARK_ID: u32 = 2046;

/// The marker with this constant id, if the kernel uses it.
pub fn find(editor: &Editor, constant_id: u32) -> Option<Word> {
    editor.decorated(Decoration::SpecId, &Operand::LiteralBit32(constant_id)).pop()
}

/// Makes the markers plain constants, which the driver folds away.
pub fn apply(editor: &mut Editor) {
    for marker in [find(editor, ONE_ID), find(editor, STRIDE_MARK_ID)].into_iter().flatten() {
        editor.module.annotations.retain(|found| id_at(found, 0) != marker);
        let mut globals = editor.module.types_global_values.iter_mut();
        if let Some(found) = globals.find(|found| found.result_id == Some(marker)) {
            *found = Instruction::new(
                Op::Constant,
                found.result_type,
                found.result_id,
                found.operands.clone(),
            );
        }
    }
}
