//! A `static` variable starts as zero. glslang leaves it undefined.
//!
//! shaderc has made statics into locals or plain values by now, so all of those are zeroed.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use crate::editor::{Editor, id_at, yield_value};

pub fn apply(editor: &mut Editor) {
    // An initial value must come before its variable, so globals are declared afresh, in order.
    for mut global in std::mem::take(&mut editor.module.types_global_values) {
        if undefined_type(editor, &global).is_some() {
            global = Instruction::new(
                Op::ConstantNull,
                global.result_type,
                global.result_id,
                Vec::new(),
            );
        }
        initialise(editor, &mut global);
        editor.module.types_global_values.push(global);
    }
    editor.rewrite(|editor, instruction| match undefined_type(editor, instruction) {
        Some(ty) => yield_value(instruction, editor.zero(ty)),
        None => initialise(editor, instruction),
    });
}

fn undefined_type(editor: &Editor, instruction: &Instruction) -> Option<Word> {
    instruction
        .result_type
        .filter(|&ty| instruction.class.opcode == Op::Undef && is_data(editor, ty))
}

fn initialise(editor: &mut Editor, variable: &mut Instruction) {
    if let (Op::Variable, Some(id)) = (variable.class.opcode, variable.result_id)
        && let [Operand::StorageClass(StorageClass::Private | StorageClass::Function)] =
            variable.operands[..]
        && is_data(editor, editor.pointee(id))
    {
        variable.operands.push(Operand::IdRef(editor.zero(editor.pointee(id))));
    }
}

fn is_data(editor: &Editor, ty: Word) -> bool {
    let definition = editor.definition(ty);
    match definition.class.opcode {
        Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix => true,
        Op::TypeArray => is_data(editor, id_at(definition, 0)),
        Op::TypeStruct => {
            (0..definition.operands.len()).all(|index| is_data(editor, id_at(definition, index)))
        }
        _ => false,
    }
}
