//! Writes out `clamp`, `smoothstep`, `step` and `lerp` as Direct3D defines them.
//!
//! Vulkan leaves the first two undefined for a reversed range. Its `step` gives 1 for a NaN, and
//! its `mix` of two equal numbers need not be that number.

use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op as Std, Op, Word};

use crate::editor::{Editor, id_at, yield_value};

const CLAMPS: [(Std, [Std; 2]); 3] = [
    (Std::NClamp, [Std::NMax, Std::NMin]),
    (Std::SClamp, [Std::SMax, Std::SMin]),
    (Std::UClamp, [Std::UMax, Std::UMin]),
];

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    let (Op::ExtInst, Some(ty)) = (instruction.class.opcode, instruction.result_type) else {
        return;
    };
    let [a, b, c] = [2, 3, 4].map(|index| id_at(instruction, index));
    let result = if let Some(&(_, steps)) =
        CLAMPS.iter().find(|&&(name, _)| editor.is_std(instruction, name))
    {
        clamp(editor, steps, ty, [a, b, c])
    } else if editor.is_std(instruction, Std::SmoothStep) {
        smoothstep(editor, ty, [a, b, c])
    } else if editor.is_std(instruction, Std::Step) {
        let [zero, one] = floats(editor, ty, [0.0, 1.0]);
        let reached = editor.compare(Op::FOrdGreaterThanEqual, &[b, a]);
        editor.emit(Op::Select, ty, &[reached, one, zero])
    } else if editor.is_std(instruction, Std::FMix) {
        let span = editor.emit(Op::FSub, ty, &[b, a]);
        let part = editor.emit(Op::FMul, ty, &[c, span]);
        editor.emit(Op::FAdd, ty, &[a, part])
    } else {
        return;
    };
    yield_value(instruction, result);
}

fn floats<const N: usize>(editor: &mut Editor, ty: Word, values: [f32; N]) -> [Word; N] {
    values.map(|value| editor.splat(ty, value.to_bits()))
}

fn clamp(editor: &mut Editor, [max, min]: [Std; 2], ty: Word, [x, low, high]: [Word; 3]) -> Word {
    let raised = editor.emit_std(max, ty, &[x, low]);
    editor.emit_std(min, ty, &[raised, high])
}

fn smoothstep(editor: &mut Editor, ty: Word, [start, end, x]: [Word; 3]) -> Word {
    let [zero, one, two, three] = floats(editor, ty, [0.0, 1.0, 2.0, 3.0]);
    let [offset, span] = [x, end].map(|value| editor.emit(Op::FSub, ty, &[value, start]));
    let ratio = editor.emit(Op::FDiv, ty, &[offset, span]);
    let t = editor.emit_std(Std::NClamp, ty, &[ratio, zero, one]);
    let [square, twice] = [t, two].map(|factor| editor.emit(Op::FMul, ty, &[t, factor]));
    let rest = editor.emit(Op::FSub, ty, &[three, twice]);
    editor.emit(Op::FMul, ty, &[square, rest])
}
