//! Corrections to preprocessed tokens, for what glslang gets wrong before there is any SPIR-V.
//!
//! Whatever can be corrected in SPIR-V belongs in `passes`, and a wrong function in the prelude.

mod byte_atomics;
pub mod case_labels;
mod compound_assignment;
mod dimensions;
mod literals;
mod long_loops;
mod loop_scope;
mod matrices;
mod written_uniforms;

pub use written_uniforms::RENAMED_UNIFORM;

use super::tokens::Tokens;

pub fn apply(tokens: &mut Tokens) {
    literals::apply(tokens);
    long_loops::apply(tokens);
    tokens.edit_bodies(loop_scope::apply);
    byte_atomics::apply(tokens);
    dimensions::apply(tokens);
    written_uniforms::apply(tokens);
    compound_assignment::apply(tokens);
    matrices::apply(tokens);
}
