//! In Direct3D, an unsigned quotient or remainder by zero has every bit set. Vulkan leaves it undefined.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use crate::editor::{Editor, id_at, yield_value};

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    let (Op::UDiv | Op::UMod, Some(ty)) = (instruction.class.opcode, instruction.result_type)
    else {
        return;
    };
    let divisor = id_at(instruction, 1);
    if editor.width(ty) != 32 || editor.constant_bits(divisor).is_some_and(|bits| bits != 0) {
        return;
    }
    let [zero, one, all_bits] = [0, 1, u32::MAX].map(|bits| editor.splat(ty, bits));
    let by_zero = editor.compare(Op::IEqual, &[divisor, zero]);
    instruction.operands[1] = Operand::IdRef(editor.emit(Op::Select, ty, &[by_zero, one, divisor]));
    let result = editor.repeat(instruction);
    yield_value(instruction, editor.emit(Op::Select, ty, &[by_zero, all_bits, result]));
}
