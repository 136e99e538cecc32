//! Corrections to the SPIR-V that glslang makes of HLSL, one file each.

mod float_to_integer;
mod interface;
mod markers;
mod matrix_product;
mod packed_buffers;
mod power;
mod ranges;
mod remainder;
mod shift_counts;
mod unsigned_abs;
mod unsigned_division;
mod wave_prefix;
mod whole_texels;
mod zero_initial;

pub use markers::{ONE_ID, STRIDE_MARK_ID};

use crate::editor::Editor;

pub fn apply(module: rspirv::dr::Module) -> Vec<u32> {
    let editor = &mut Editor::new(module);
    packed_buffers::apply(editor);
    matrix_product::apply(editor);
    markers::apply(editor);
    editor.rewrite(remainder::correct);
    editor.rewrite(unsigned_division::correct);
    editor.rewrite(unsigned_abs::correct);
    editor.rewrite(shift_counts::correct);
    editor.rewrite(float_to_integer::correct);
    editor.rewrite(power::correct);
    editor.rewrite(ranges::correct);
    editor.rewrite(wave_prefix::correct);
    editor.rewrite(whole_texels::correct);
    zero_initial::apply(editor);
    interface::apply(editor);
    editor.words()
}
