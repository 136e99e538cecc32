//! Cuts what a device lacks out of a shader that has another path for such a device.

use massdraw_device::Features;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Capability, Decoration, Op};

use crate::editor::{Editor, id_at};
use crate::{Result, Shader};

impl Shader {
    /// The shader without its 64-bit atomics and its reads of `gl_PrimitiveID`, where `features`
    /// lacks those. They then do nothing and give undefined values, so a specialization constant
    /// should lead around them. Vulkan refuses them even in code that never runs.
    pub fn within(&self, features: Features) -> Result<Self> {
        if features.int64_atomics && features.primitive_id {
            return Ok(self.clone());
        }
        self.edited(|editor| {
            if !features.int64_atomics {
                cut_wide_atomics(editor);
            }
            if !features.primitive_id {
                cut_primitive_id(editor);
            }
            Ok(())
        })
    }
}

fn cut_wide_atomics(editor: &mut Editor) {
    editor.rewrite(|editor, instruction| {
        let is_atomic = instruction.class.opname.starts_with("Atomic");
        if is_atomic && editor.width(editor.pointee(id_at(instruction, 0))) == 64 {
            cut(instruction);
        }
    });
    drop_capability(editor, Capability::Int64Atomics);
}

fn cut_primitive_id(editor: &mut Editor) {
    for variable in editor.decorated(Decoration::BuiltIn, &Operand::BuiltIn(BuiltIn::PrimitiveId)) {
        editor.rewrite(|_, instruction| {
            if instruction.class.opcode == Op::Load && id_at(instruction, 0) == variable {
                cut(instruction);
            }
        });
        let module = &mut editor.module;
        module.types_global_values.retain(|it| it.result_id != Some(variable));
        module.annotations.retain(|it| id_at(it, 0) != variable);
        module.debug_names.retain(|it| id_at(it, 0) != variable);
        for entry in &mut module.entry_points {
            entry.operands.retain(|it| *it != Operand::IdRef(variable));
        }
    }
    drop_capability(editor, Capability::Geometry);
}

fn cut(instruction: &mut Instruction) {
    let op = if instruction.result_id.is_some() { Op::Undef } else { Op::Nop };
    *instruction = Instruction::new(op, instruction.result_type, instruction.result_id, Vec::new());
}

fn drop_capability(editor: &mut Editor, capability: Capability) {
    editor.module.capabilities.retain(|it| it.operands != [Operand::Capability(capability)]);
}
