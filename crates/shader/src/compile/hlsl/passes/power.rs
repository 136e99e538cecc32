//! Unity's compiler multiplies out small whole powers, so kernels rely on `pow(x, 2)` for negative
//! `x`. Vulkan leaves that undefined.

use rspirv::dr::Instruction;
use rspirv::spirv::{GlslStd450Op, Op};

use crate::editor::{Editor, id_at, yield_value};

const MAX_EXPONENT: f32 = 1024.0;

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    if !editor.is_std(instruction, GlslStd450Op::Pow) {
        return;
    }
    let exponent = editor.constant_bits(id_at(instruction, 3)).map(f32::from_bits);
    let Some(exponent) = exponent.filter(|e| e.fract() == 0.0 && e.abs() <= MAX_EXPONENT) else {
        return;
    };
    let base = id_at(instruction, 2);
    let ty = editor.type_of(base);
    let (one, count) = (editor.splat(ty, 1f32.to_bits()), exponent.abs() as u32);

    let mut result = if count == 0 { one } else { base };
    for bit in (0..count.checked_ilog2().unwrap_or(0)).rev() {
        result = editor.emit(Op::FMul, ty, &[result, result]);
        if count >> bit & 1 == 1 {
            result = editor.emit(Op::FMul, ty, &[result, base]);
        }
    }
    if exponent < 0.0 {
        result = editor.emit(Op::FDiv, ty, &[one, result]);
    }
    yield_value(instruction, result);
}
