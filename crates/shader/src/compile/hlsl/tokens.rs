//! Preprocessed HLSL as a list of tokens that remember their lines.

use std::ops::Range;

use crate::compile::lexer::{Place, placed_tokens, split, starts_number};
use crate::compile::shaderc::file_name;
use crate::compile::text::is_identifier;

type Token = (String, Place);

/// Parted where the last edit was, so that edits in order move each token once.
#[derive(Debug, Clone, Default)]
pub struct Tokens {
    head: Vec<Token>,
    /// Last first.
    tail: Vec<Token>,
}

impl Tokens {
    pub fn read(preprocessed: &str) -> Self {
        Self::new(placed_tokens(preprocessed).map(|(text, place)| (text.into(), place)).collect())
    }

    fn new(head: Vec<Token>) -> Self {
        Self { head, tail: Vec::new() }
    }

    fn get(&self, index: usize) -> Option<&Token> {
        if index < self.head.len() {
            return Some(&self.head[index]);
        }
        Some(&self.tail[self.len().checked_sub(index)?.checked_sub(1)?])
    }

    fn part_at(&mut self, index: usize) {
        if let Some(more) = index.checked_sub(self.head.len()) {
            let kept = self.tail.len().saturating_sub(more);
            self.head.extend(self.tail.drain(kept..).rev());
        } else {
            self.tail.extend(self.head.drain(index..).rev());
        }
    }

    /// Source text in which every token is on its original line.
    pub fn to_source(&self) -> String {
        let mut source = String::new();
        let mut current = None;
        for (text, place) in self.head.iter().chain(self.tail.iter().rev()) {
            // A directive may not stand in the arguments of a prelude macro, but a line break may.
            match current.replace(*place) {
                Some(Place { file, line })
                    if file == place.file
                        && !text.starts_with('#')
                        && (line..=line.saturating_add(64)).contains(&place.line) =>
                {
                    source.extend((line..place.line).map(|_| '\n'));
                }
                _ => source += &format!("\n#line {} \"{}\"\n", place.line, file_name(place.file)),
            }
            source.extend([text, " "]);
            // A pragma has its line to itself, even if a rewrite has put tokens beside it.
            current = current.filter(|_| !text.starts_with('#'));
        }
        source + "\n"
    }

    pub fn len(&self) -> usize {
        self.head.len() + self.tail.len()
    }

    /// The token at `index`, or an empty one past either end.
    pub fn at(&self, index: usize) -> &str {
        self.get(index).map_or("", |(text, _)| text)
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
        self.get(index.min(self.len().wrapping_sub(1))).map(|&(_, place)| place).unwrap_or_default()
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
        self.part_at(range.end);
        self.head.truncate(range.start);
        self.head.extend(split(text).map(|text| (text.into(), place)));
    }

    pub fn insert(&mut self, index: usize, text: &str) {
        self.replace(index..index, text);
    }

    /// Shows `edit` each outermost pair of braces by itself, which keeps its searches short.
    pub fn edit_bodies(&mut self, mut edit: impl FnMut(&mut Self)) {
        let mut start = 0;
        while start < self.len() {
            if self.at(start) != "{" {
                start += 1;
                continue;
            }
            self.part_at(self.closing(start) + 1);
            let mut body = Self::new(self.head.split_off(start));
            edit(&mut body);
            self.head.extend(body.head.into_iter().chain(body.tail.into_iter().rev()));
            start = self.head.len();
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
