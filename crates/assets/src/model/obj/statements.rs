//! The line syntax that OBJ and MTL share, and a tidied copy of it for `tobj`.
//!
//! `tobj` misreads or panics on several forms that real files have, and its errors give no line. So
//! it is handed only the statements that we want, in the one spelling that it reads well.

use std::io::Cursor;

use crate::error::{Error, Result};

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
        self.rest.split('#').next().unwrap_or_default().split_whitespace()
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

/// Ends every line with LF, and moves each continued line up, leaving an empty one in its place.
pub(super) fn join_continued_lines(text: &str) -> String {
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

pub(super) fn statements(joined: &str) -> impl Iterator<Item = Statement<'_>> {
    joined.lines().zip(1..).map(|(text, line)| {
        let (keyword, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        Statement { line, keyword, rest: rest.trim() }
    })
}

#[derive(Default)]
pub(super) struct Tidied {
    text: String,
    /// Where each line of `text` came from.
    source_lines: Vec<usize>,
}

impl Tidied {
    pub(super) fn push<'a>(
        &mut self,
        source: &Statement,
        keyword: &str,
        words: impl IntoIterator<Item = &'a str>,
    ) {
        self.text.push_str(keyword);
        self.text.extend(words.into_iter().flat_map(|word| [" ", word]));
        self.text.push('\n');
        self.source_lines.push(source.line);
    }

    /// Runs a `tobj` parser, and blames its error on the line that it read last.
    pub(super) fn parse<T>(
        &self,
        parser: impl FnOnce(&mut Cursor<&str>) -> std::result::Result<T, tobj::LoadError>,
    ) -> Result<T> {
        let mut reader = Cursor::new(self.text.as_str());
        parser(&mut reader).map_err(|error| {
            let read = self.text[..reader.position() as usize].lines().zip(&self.source_lines);
            let (text, line) = read.last().unwrap_or(("", &0));
            Error::Invalid(format!("line {line}: {error} in `{text:.80}`"))
        })
    }
}
