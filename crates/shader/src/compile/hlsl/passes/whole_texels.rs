//! Widens each written texel to four components, since the bound format may have that many.
//!
//! Direct3D's compilers fill the rest with the first, so a `RWTexture2D<float>` paints in grey.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::Op;

use crate::editor::{Editor, id_at};

pub fn correct(editor: &mut Editor, instruction: &mut Instruction) {
    if instruction.class.opcode != Op::ImageWrite {
        return;
    }
    let texel = id_at(instruction, 2);
    let (component, count) = editor.components(editor.type_of(texel));
    if count < 4 {
        let first = if count == 1 { texel } else { editor.extract(component, texel, 0) };
        let parts: Vec<_> = [texel].into_iter().chain((count..4).map(|_| first)).collect();
        let ty = editor.vector(component, 4);
        instruction.operands[2] = Operand::IdRef(editor.emit(Op::CompositeConstruct, ty, &parts));
    }
}
