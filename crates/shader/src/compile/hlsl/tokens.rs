//! Preprocessed HLSL as a list of tokens that remember their lines.

use std::ops::Range;

use crate::compile::includes::{FileId, MAIN_FILE};
use crate::compile::shaderc::{file_id, file_name};
use crate::compile::text::{is_identifier, is_word_char};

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

#[derive(Debug, Clone, Default)]
pub struct Tokens(Vec<(String, Place)>);

impl Tokens {
    /// Reads the preprocessor's output. Of its directives, only `#pragma pack_matrix` is kept.
    pub fn read(preprocessed: &str) -> Self {
        let mut tokens = Vec::new();
        let mut place = Place { file: MAIN_FILE, line: 1 };
        for line in preprocessed.lines().map(str::trim) {
            if let Some(arguments) = line.strip_prefix("#line ") {
                let mut words = arguments.split_whitespace();
                place.line = words.next().and_then(|word| word.parse().ok()).unwrap_or(place.line);
                place.file = words
                    .next()
                    .and_then(|word| file_id(word.trim_matches('"')))
                    .unwrap_or(place.file);
                continue;
            }
            if !line.starts_with('#') {
                tokens.extend(split(line).map(|text| (text.into(), place)));
            } else if line.to_ascii_lowercase().starts_with("#pragma pack_matrix") {
                tokens.push((line.into(), place));
            }
            place.line = place.line.saturating_add(1);
        }
        Self(tokens)
    }

    /// Source text in which every token is on its original line.
    pub fn to_source(&self) -> String {
        let mut source = String::new();
        let mut current = None;
        for (text, place) in &self.0 {
            // A directive may not stand in the arguments of a prelude macro, but a line break may.
            match current.replace(*place) {
                Some(Place { file, line })
                    if file == place.file
                        && (line..=line.saturating_add(64)).contains(&place.line) =>
                {
                    source.extend((line..place.line).map(|_| '\n'));
                }
                _ => source += &format!("\n#line {} \"{}\"\n", place.line, file_name(place.file)),
            }
            source.extend([text, " "]);
        }
        source + "\n"
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The token at `index`, or an empty one past either end.
    pub fn at(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |(text, _)| text)
    }

    pub fn before(&self, index: usize) -> &str {
        self.at(index.wrapping_sub(1))
    }

    pub fn is_name(&self, index: usize) -> bool {
        is_identifier(self.at(index))
    }

    /// Whether the token is a keyword that an expression can follow.
    pub fn is_statement(&self, index: usize) -> bool {
        matches!(self.at(index), "return" | "else" | "case" | "do")
    }

    pub fn is_number(&self, index: usize) -> bool {
        starts_number(self.at(index))
    }

    /// Whether the token is `=` or a compound assignment.
    pub fn is_assignment(&self, index: usize) -> bool {
        self.at(index).ends_with('=') && !matches!(self.at(index), "==" | "!=" | "<=" | ">=")
    }

    pub fn is_increment(&self, index: usize) -> bool {
        matches!(self.at(index), "++" | "--")
    }

    pub fn place(&self, index: usize) -> Place {
        self.0.get(index).or(self.0.last()).map(|&(_, place)| place).unwrap_or_default()
    }

    /// Where `text` stands, last first, so that an edit at one leaves the rest in place.
    pub fn find(&self, text: &str) -> Vec<usize> {
        (0..self.len()).rev().filter(|&index| self.at(index) == text).collect()
    }

    pub fn text(&self, range: Range<usize>) -> String {
        range.map(|index| self.at(index)).collect::<Vec<_>>().join(" ")
    }

    /// Puts the tokens of `text` in place of `range`, on the line where that starts.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        let place = self.place(range.start);
        self.0.splice(range, split(text).map(|text| (text.into(), place)));
    }

    pub fn insert(&mut self, index: usize, text: &str) {
        self.replace(index..index, text);
    }

    /// Shows `edit` each outermost pair of braces by itself, which keeps its searches short.
    pub fn edit_bodies(&mut self, mut edit: impl FnMut(&mut Self)) {
        let (all, mut start) = (std::mem::take(self), 0);
        while start < all.len() {
            let last =
                if all.at(start) == "{" { all.closing(start).min(all.len() - 1) } else { start };
            let mut part = Self(all.0[start..=last].to_vec());
            if last > start {
                edit(&mut part);
            }
            self.0.append(&mut part.0);
            start = last + 1;
        }
    }

    /// 1 for an opening bracket of any kind, -1 for a closing one, else 0.
    pub fn nesting(&self, index: usize) -> i32 {
        match self.at(index) {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// The bracket that closes the one at `open`, or the end.
    pub fn closing(&self, open: usize) -> usize {
        self.balance(open..self.len()).unwrap_or(self.len())
    }

    /// The bracket that opens the one at `close`, or the start.
    pub fn opening(&self, close: usize) -> usize {
        self.balance((0..=close).rev()).unwrap_or(0)
    }

    /// The innermost bracket that is open at `index`.
    pub fn enclosing(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        (0..index).rfind(|&index| {
            depth += self.nesting(index);
            depth > 0
        })
    }

    fn balance(&self, mut indices: impl Iterator<Item = usize>) -> Option<usize> {
        let mut depth = 0;
        indices.find(|&index| {
            depth += self.nesting(index);
            depth == 0
        })
    }

    /// The `,`, `;`, `:` or closing bracket that ends the expression which begins at `start`.
    pub fn expression_end(&self, start: usize) -> usize {
        let (mut index, mut conditions) = (start, 0);
        while index < self.len() {
            match self.at(index) {
                "(" | "[" | "{" => index = self.closing(index),
                "?" => conditions += 1,
                ":" if conditions > 0 => conditions -= 1,
                "," if conditions > 0 => {}
                "," | ";" | ":" | ")" | "]" | "}" => return index,
                _ => {}
            }
            index += 1;
        }
        self.len()
    }

    /// The start of the variable or call, with its members and indices, that ends just before `end`.
    pub fn variable_start(&self, end: usize) -> usize {
        let mut start = end;
        while start > 0 {
            start -= 1;
            match self.at(start) {
                "]" => start = self.opening(start),
                ")" => {
                    start = self.opening(start);
                    if !self.is_name(start.wrapping_sub(1)) || self.is_statement(start - 1) {
                        break;
                    }
                }
                _ if matches!(self.before(start), "." | "::") => start -= 1,
                _ => break,
            }
        }
        start
    }
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

fn split(mut text: &str) -> impl Iterator<Item = &str> {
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
    } else {
        let operator = OPERATORS.iter().find(|&operator| text.starts_with(operator));
        Some(operator.map_or(first.len_utf8(), |operator| operator.len()))
    };
    Some(end.unwrap_or(text.len()))
}
