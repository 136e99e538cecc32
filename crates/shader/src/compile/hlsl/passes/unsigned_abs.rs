//! `abs` leaves an unsigned number as it is. glslang reads its top bit as a sign.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::GlslStd450Op;

use crate::editor::{Editor, id_at, yield_value};

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    if editor.is_std(instruction, GlslStd450Op::SAbs) {
        let value = id_at(instruction, 2);
        let integer = editor.definition(editor.components(editor.type_of(value)).0);
        if integer.operands[1] == Operand::LiteralBit32(0) {
            yield_value(instruction, value);
        }
    }
}
