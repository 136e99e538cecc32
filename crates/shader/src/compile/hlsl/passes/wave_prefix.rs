//! A wave prefix leaves out the lane's own value. glslang includes it.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::GroupOperation;

use crate::editor::Editor;

/// HLSL has no inclusive scan, so every one is such a mistake.
pub fn correct(_: &mut Editor, instruction: &mut Instruction) {
    if let Some(Operand::GroupOperation(scan @ GroupOperation::InclusiveScan)) =
        instruction.operands.get_mut(1)
    {
        *scan = GroupOperation::ExclusiveScan;
    }
}
