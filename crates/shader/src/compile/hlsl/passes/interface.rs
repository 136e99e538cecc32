//! Names the entry point `main`, gives uniforms their own names back, and numbers the bindings.
//!
//! Direct3D counts `register(t0)` and `register(u0)` apart, where Vulkan has one range.

use rspirv::dr::Operand;
use rspirv::spirv::Decoration;

use crate::compile::hlsl::rewrites::RENAMED_UNIFORM;
use crate::editor::Editor;

pub fn apply(editor: &mut Editor) {
    for entry in &mut editor.module.entry_points {
        entry.operands[2] = "main".into();
    }
    for name in editor.module.debug_names.iter_mut().filter_map(|found| found.operands.last_mut()) {
        if let Some(own) = name.unwrap_literal_string().strip_prefix(RENAMED_UNIFORM) {
            *name = own.into();
        }
    }
    let mut bindings = 0..;
    for found in &mut editor.module.annotations {
        match &mut found.operands[..] {
            [_, Operand::Decoration(Decoration::DescriptorSet), set] => {
                *set = Operand::LiteralBit32(0)
            }
            [_, Operand::Decoration(Decoration::Binding), binding] => {
                *binding = Operand::LiteralBit32(bindings.next().unwrap_or_default());
            }
            _ => {}
        }
    }
}
