//! Lets one dispatch run as several. `vkCmdDispatchBase` cannot, since it too stops at the limit.

use std::collections::HashMap;

use glam::UVec3;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use crate::editor::{Editor, id_at, yield_value};
use crate::{Bindings, Error, Result, Shader};

/// The members of the added uniform block, and the built-in that each corrects.
const MEMBERS: [(&str, BuiltIn); 3] = [
    ("massdraw_first_group", BuiltIn::WorkgroupId),
    ("massdraw_first_thread", BuiltIn::GlobalInvocationId),
    ("massdraw_all_groups", BuiltIn::NumWorkgroups),
];

/// Where one part of a split dispatch lies in the whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DispatchPart {
    /// The id of its first group.
    pub first_group: [u32; 3],
    /// The id of its first thread.
    pub first_thread: [u32; 3],
    /// The number of groups in the whole dispatch.
    pub all_groups: [u32; 3],
}

impl DispatchPart {
    /// Tells a [splittable](Shader::splittable) kernel that it runs this part next.
    pub fn set_in(self, bindings: &mut Bindings) -> Result<()> {
        let values = [self.first_group, self.first_thread, self.all_groups];
        MEMBERS
            .iter()
            .zip(values)
            .try_for_each(|((name, _), value)| bindings.set(name, UVec3::from(value)).map(drop))
    }
}

impl Shader {
    /// This kernel, with group ids, thread ids and a number of groups that follow a [`DispatchPart`].
    pub fn splittable(&self) -> Result<Self> {
        self.edited(|editor| {
            let mut member_of = HashMap::new();
            for (member, (_, built_in)) in MEMBERS.into_iter().enumerate() {
                let variables = editor.decorated(Decoration::BuiltIn, &built_in.into());
                member_of.extend(variables.into_iter().map(|variable| (variable, member)));
            }
            let (block, mut followed) = (add_block(editor), true);
            editor.rewrite(|editor, instruction| match instruction.class.opcode {
                Op::Load => correct_load(editor, instruction, block, &member_of),
                Op::AccessChain | Op::InBoundsAccessChain => {}
                Op::CopyObject | Op::CopyMemory | Op::FunctionCall => {
                    let mut ids = instruction.operands.iter().filter_map(Operand::id_ref_any);
                    followed &= ids.all(|id| !member_of.contains_key(&base(editor, id).0));
                }
                _ => {}
            });
            let why = "a dispatch cannot be split while the kernel copies a pointer to its ids";
            if followed { Ok(()) } else { Err(Error::BadSpirv(why.to_owned())) }
        })
    }
}

/// The variable behind a pointer, and the index into it if there is one.
fn base(editor: &Editor, pointer: Word) -> (Word, Option<Word>) {
    let chain = [Op::AccessChain, Op::InBoundsAccessChain]
        .into_iter()
        .find_map(|op| editor.defined_by(pointer, op));
    chain.map_or((pointer, None), |chain| {
        (id_at(chain, 0), chain.operands.get(1).and_then(Operand::id_ref_any))
    })
}

fn correct_load(
    editor: &mut Editor,
    load: &mut Instruction,
    block: Word,
    member_of: &HashMap<Word, usize>,
) {
    let (variable, axis) = base(editor, id_at(load, 0));
    let (Some(&member), Some(ty)) = (member_of.get(&variable), load.result_type) else { return };
    let uint = editor.uint();
    let (vector, index) = (editor.vector(uint, 3), editor.splat(uint, member as u32));
    let pointer = editor.pointer(StorageClass::Uniform, vector);
    let pointer = editor.emit(Op::AccessChain, pointer, &[block, index]);
    let mut given = editor.emit(Op::Load, vector, &[pointer]);
    if let Some(axis) = axis {
        given = editor.emit(Op::VectorExtractDynamic, uint, &[given, axis]);
    }
    let is_count = MEMBERS[member].1 == BuiltIn::NumWorkgroups;
    let own = if is_count { editor.zero(ty) } else { editor.repeat(load) };
    yield_value(load, editor.emit(Op::IAdd, ty, &[own, given]));
}

fn add_block(editor: &mut Editor) -> Word {
    let uint = editor.uint();
    let vector = editor.vector(uint, 3);
    let members: Vec<_> =
        (0..).zip(MEMBERS).map(|(index, (name, _))| (name, vector, 16 * index)).collect();
    editor.add_block("massdraw_dispatch_part", StorageClass::Uniform, &members)
}
