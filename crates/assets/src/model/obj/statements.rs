//! The line syntax that OBJ and MTL share.

use rayon::prelude::*;

use crate::error::Error;

/// The bytes that one core takes at a time.
const PIECE_BYTES: usize = 1 << 18;

pub(super) struct Statement<'a> {
    /// Counted from 1.
    pub(super) line: usize,
    pub(super) keyword: &'a str,
    /// All after the keyword. A name may hold spaces and `#`.
    pub(super) rest: &'a str,
}

impl<'a> Statement<'a> {
    /// The words before any comment.
    pub(super) fn values(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.rest.split('#').next().unwrap_or_default().split_ascii_whitespace()
    }

    /// A material's name, the same however it is spaced.
    pub(super) fn name(&self) -> String {
        let words: Vec<_> = self.rest.split_whitespace().collect();
        // `tobj` refuses an empty name.
        if words.is_empty() { "unnamed".into() } else { words.join(" ") }
    }

    pub(super) fn locate(&self, error: Error) -> Error {
        error.at(format_args!("line {}", self.line))
    }
}

/// Whole statements, which can be read apart from the rest of the file.
pub(super) struct Piece {
    joined: String,
    first_line: usize,
}

impl Piece {
    pub(super) fn all_of(mut text: &str) -> Vec<Self> {
        let cuts = std::iter::from_fn(|| {
            let piece;
            (piece, text) = text.split_at(end_of_piece(text));
            (!piece.is_empty()).then_some(piece)
        });
        let joined = Vec::from_iter(cuts).into_par_iter().map(join_continued_lines);
        let counted: Vec<_> =
            joined.map(|it| (it.bytes().filter(|&it| it == b'\n').count(), it)).collect();
        let number = |next: &mut usize, (lines, joined)| {
            Some(Self { joined, first_line: std::mem::replace(next, *next + lines) })
        };
        counted.into_iter().scan(1, number).collect()
    }

    pub(super) fn statements(&self) -> impl Iterator<Item = Statement<'_>> {
        self.joined.lines().zip(self.first_line..).map(|(text, line)| {
            let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            Statement { line, keyword, rest: rest.trim() }
        })
    }
}

fn end_of_piece(text: &str) -> usize {
    let is_blank = |it: char| it.is_whitespace() && it != '\n';
    let ends_statement = |&at: &usize| {
        text.as_bytes()[at] == b'\n' && !text[..at].trim_end_matches(is_blank).ends_with('\\')
    };
    (PIECE_BYTES..text.len()).find(ends_statement).map_or(text.len(), |at| at + 1)
}

/// Ends every line with LF, and moves each continued line up, leaving an empty one in its place.
fn join_continued_lines(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut lines_held = 0;
    for line in text.lines().flat_map(|line| line.split('\r')).map(str::trim) {
        lines_held += 1;
        match line.strip_suffix('\\').filter(|_| !line.contains('#')) {
            Some(start) => joined.extend([start, " "]),
            None => {
                joined.push_str(line);
                joined.extend(std::iter::repeat_n('\n', std::mem::take(&mut lines_held)));
            }
        }
    }
    joined
}
