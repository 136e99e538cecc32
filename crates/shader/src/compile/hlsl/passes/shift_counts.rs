//! Direct3D takes a shift count modulo the operand's width. Vulkan leaves larger counts undefined.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use crate::editor::{Editor, id_at};

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    let opcode = instruction.class.opcode;
    if !matches!(opcode, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic) {
        return;
    }
    let (width, count) =
        (editor.width(editor.type_of(id_at(instruction, 0))), id_at(instruction, 1));
    let ty = editor.type_of(count);
    if editor.width(ty) == 32 && editor.constant_bits(count).is_none_or(|count| count >= width) {
        let mask = editor.splat(ty, width - 1);
        instruction.operands[1] = Operand::IdRef(editor.emit(Op::BitwiseAnd, ty, &[count, mask]));
    }
}
