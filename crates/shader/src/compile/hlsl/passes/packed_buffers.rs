//! Direct3D packs structured buffers with no padding: a `float3` takes 12 bytes, not 16.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, Word};

use super::markers;
use crate::editor::{Editor, id_at, yield_value};

#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    alignment: u32,
}

pub fn apply(editor: &mut Editor) {
    // Versions of glslang differ in a buffer's decorations, but it is always one open-ended array.
    let blocks = editor.module.types_global_values.iter().filter(|found| {
        found.class.opcode == Op::TypeStruct
            && editor.defined_by(id_at(found, 0), Op::TypeRuntimeArray).is_some()
    });
    for block in blocks.filter_map(|found| found.result_id).collect::<Vec<_>>() {
        pack(editor, block, None);
    }
    report_strides(editor);
}

/// Lays out a type and all that it holds. `member` is the struct and member that it belongs to.
fn pack(editor: &mut Editor, ty: Word, member: Option<(Word, u32)>) -> Extent {
    let definition = editor.definition(ty).clone();
    match definition.class.opcode {
        Op::TypeStruct => {
            let mut whole = Extent { size: 0, alignment: 1 };
            for index in 0..definition.operands.len() {
                let member = (ty, index as u32);
                let part = pack(editor, id_at(&definition, index), Some(member));
                let offset = whole.size.next_multiple_of(part.alignment);
                set(editor, &of_member(member, Decoration::Offset), offset);
                whole = Extent {
                    size: offset + part.size,
                    alignment: whole.alignment.max(part.alignment),
                };
            }
            Extent { size: whole.size.next_multiple_of(whole.alignment), ..whole }
        }
        Op::TypeArray | Op::TypeRuntimeArray => {
            let element = pack(editor, id_at(&definition, 0), member);
            set(editor, &[Operand::IdRef(ty), Decoration::ArrayStride.into()], element.size);
            Extent {
                size: element.size * editor.constant_bits(id_at(&definition, 1)).unwrap_or(0),
                ..element
            }
        }
        Op::TypeMatrix => {
            let (column, columns) = (
                pack(editor, id_at(&definition, 0), None),
                definition.operands[1].unwrap_literal_bit32(),
            );
            if let Some(member) = member {
                let row_major = of_member(member, Decoration::RowMajor);
                let by_rows =
                    editor.module.annotations.iter().any(|found| found.operands == row_major);
                let stride = if by_rows { columns * column.alignment } else { column.size };
                set(editor, &of_member(member, Decoration::MatrixStride), stride);
            }
            Extent { size: columns * column.size, ..column }
        }
        _ => {
            let alignment = editor.width(ty) / 8;
            Extent { size: alignment * editor.components(ty).1, alignment }
        }
    }
}

fn of_member((parent, index): (Word, u32), decoration: Decoration) -> [Operand; 3] {
    [Operand::IdRef(parent), Operand::LiteralBit32(index), decoration.into()]
}

/// Changes the number of the decoration whose other operands are `key`.
fn set(editor: &mut Editor, key: &[Operand], value: u32) {
    for found in
        editor.module.annotations.iter_mut().filter(|found| found.operands.starts_with(key))
    {
        found.operands[key.len()] = Operand::LiteralBit32(value);
    }
}

/// Puts a buffer's stride in place of `massdraw_stride_of` its length.
fn report_strides(editor: &mut Editor) {
    let Some(mark) = markers::find(editor, markers::STRIDE_MARK_ID) else { return };
    editor.rewrite(|editor, marked| {
        if marked.class.opcode != Op::BitwiseXor || id_at(marked, 1) != mark {
            return;
        }
        let Some(length) = editor.defined_by(id_at(marked, 0), Op::ArrayLength) else { return };
        let block = editor.pointee(id_at(length, 0));
        let element = id_at(editor.definition(id_at(editor.definition(block), 0)), 0);
        let stride = pack(editor, element, Some((block, 0))).size;
        yield_value(marked, editor.splat(editor.type_of(mark), stride));
    });
}
