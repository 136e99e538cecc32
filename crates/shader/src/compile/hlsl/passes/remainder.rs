//! A remainder has the sign of its dividend. glslang gives it the divisor's.

use rspirv::dr::Instruction;
use rspirv::spirv::Op;

use crate::editor::{Editor, id_at, yield_value};

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    let Some(ty) = instruction.result_type else { return };
    let (dividend, divisor) = (id_at(instruction, 0), id_at(instruction, 1));
    let remainder = match instruction.class.opcode {
        Op::FMod => editor.emit(Op::FRem, ty, &[dividend, divisor]),
        // Vulkan leaves `OpSRem` undefined for negative operands, but not `OpSDiv`.
        Op::SMod => {
            let quotient = editor.emit(Op::SDiv, ty, &[dividend, divisor]);
            let whole = editor.emit(Op::IMul, ty, &[quotient, divisor]);
            editor.emit(Op::ISub, ty, &[dividend, whole])
        }
        _ => return,
    };
    yield_value(instruction, remainder);
}
