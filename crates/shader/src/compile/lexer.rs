//! Splits GLSL or HLSL into tokens.

use super::includes::{FileId, MAIN_FILE};
use super::shaderc::file_id;
use super::text::is_word_char;

/// Longest first, so that the first match is the token.
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "++", "--", "==",
    "!=", "<=", ">=", "&&", "||", "^^", "::",
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
}

/// Reads the preprocessor's output. Of its directives, only `#pragma pack_matrix` is kept, as one token.
pub fn placed_tokens(preprocessed: &str) -> impl Iterator<Item = (&str, Place)> {
    let mut next = Place { file: MAIN_FILE, line: 1 };
    preprocessed.lines().map(str::trim).flat_map(move |line| {
        let place = next;
        next.line = next.line.saturating_add(1);
        if let Some(arguments) = line.strip_prefix("#line ") {
            let mut words = arguments.split_whitespace();
            next.line = words.next().and_then(|word| word.parse().ok()).unwrap_or(place.line);
            next.file =
                words.next().and_then(|word| file_id(word.trim_matches('"'))).unwrap_or(place.file);
        }
        let is_code = !line.starts_with('#');
        let is_kept = !is_code && line.to_ascii_lowercase().starts_with("#pragma pack_matrix");
        let tokens = split(if is_code { line } else { "" }).chain(is_kept.then_some(line));
        tokens.map(move |token| (token, place))
    })
}

pub fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

pub fn split(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let token;
        (token, text) = text.split_at(token_length(text)?);
        Some(token)
    })
}

fn token_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let end = if starts_number(text) {
        let signed_exponent =
            |index: usize| !text.starts_with("0x") && text[..index].ends_with(['e', 'E']);
        let continues = |index, c| {
            is_word_char(c) || ".#".contains(c) || "+-".contains(c) && signed_exponent(index)
        };
        text.char_indices().find(|&(index, c)| !continues(index, c)).map(|(index, _)| index)
    } else if is_word_char(first) {
        text.find(|c| !is_word_char(c))
    } else if first == '"' {
        text[1..].find('"').map(|index| index + 2)
    } else if "()[]{},;".contains(first) {
        Some(1)
    } else {
        let operator = OPERATORS.iter().find(|&operator| text.starts_with(operator));
        Some(operator.map_or(first.len_utf8(), |operator| operator.len()))
    };
    Some(end.unwrap_or(text.len()))
}
