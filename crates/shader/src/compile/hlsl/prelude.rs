//! Puts our own definitions before a file: those that it uses and does not declare itself.

use std::collections::{BTreeSet, HashSet};

use super::declarations::declarations;
use super::passes::{ONE_ID, STRIDE_MARK_ID};
use super::tokens::Tokens;
use crate::compile::text::is_word_char;

const INTRINSICS: &str = include_str!("include/intrinsics.hlsl");
const UNITY_LIBRARY: &str = include_str!("include/unity_library.hlsl");

/// Whether the prelude can define `name`.
pub fn offers(name: &str) -> bool {
    [INTRINSICS, UNITY_LIBRARY].into_iter().flat_map(offered).any(|offered| offered == name)
}

fn offered(library: &str) -> impl Iterator<Item = &str> {
    library.split(|c| !is_word_char(c)).filter_map(|word| word.strip_prefix("NEEDS_"))
}

/// A part of the prelude that defines `name` stands under `#ifdef NEEDS_name`.
pub fn for_tokens(tokens: &Tokens, with_unity_cg: bool) -> String {
    let library = [INTRINSICS, if with_unity_cg { UNITY_LIBRARY } else { "" }].concat();
    let globals = declarations(tokens).into_iter().filter(|found| found.is_global());
    let declared: HashSet<_> = globals.map(|found| found.name).collect();
    let used: HashSet<_> = (0..tokens.len()).map(|index| tokens.at(index)).collect();

    let needed: BTreeSet<_> =
        offered(&library).filter(|&name| used.contains(name) && !declared.contains(name)).collect();
    let mut text = format!(
        "#define MASSDRAW_ONE_ID {ONE_ID}\n#define MASSDRAW_STRIDE_MARK_ID {STRIDE_MARK_ID}\n"
    );
    text.extend(needed.iter().map(|name| format!("#define NEEDS_{name}\n")));
    text + &library
}
