//! Direct3D clamps a float to the integer's range, and turns NaN into 0. Vulkan leaves both undefined.

use rspirv::dr::Instruction;
use rspirv::spirv::Op;

use crate::editor::{Editor, id_at, yield_value};

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    let opcode = instruction.class.opcode;
    let (lowest, highest) = match opcode {
        Op::ConvertFToU => (0, i64::from(u32::MAX)),
        Op::ConvertFToS => (i64::from(i32::MIN), i64::from(i32::MAX)),
        _ => return,
    };
    let (value, ty) = (id_at(instruction, 0), instruction.result_type.unwrap_or_default());
    let float = editor.type_of(value);
    if (editor.width(float), editor.width(ty)) != (32, 32) {
        return;
    }
    // As a float, `highest` rounds up to the first number that is too large.
    let [low, high] = [lowest, highest].map(|limit| editor.splat(float, (limit as f32).to_bits()));
    let cases = [
        (editor.compare(Op::FOrdLessThan, &[value, low]), lowest),
        (editor.compare(Op::FOrdGreaterThanEqual, &[value, high]), highest),
        (editor.compare(Op::IsNan, &[value]), 0),
    ];
    let mut result = editor.repeat(instruction);
    for (applies, limit) in cases {
        let limit = editor.splat(ty, limit as u32);
        result = editor.emit(Op::Select, ty, &[applies, limit, result]);
    }
    yield_value(instruction, result);
}
