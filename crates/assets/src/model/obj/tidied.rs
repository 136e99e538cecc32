//! A tidied copy of a material library, for `tobj`.
//!
//! `tobj` misreads or panics on several forms that real files have, and its errors give no line. So
//! it is handed only the statements that we want, in the one spelling that it reads well.

use std::io::Cursor;

use super::statements::Statement;
use crate::error::{Error, Result};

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

    /// An error is blamed on the line that was read last.
    pub(super) fn parse(&self) -> Result<Vec<tobj::Material>> {
        let mut reader = Cursor::new(self.text.as_str());
        tobj::load_mtl_buf(&mut reader).map(|(materials, _)| materials).map_err(|error| {
            let read = self.text[..reader.position() as usize].lines().zip(&self.source_lines);
            let (text, line) = read.last().unwrap_or(("", &0));
            Error::Invalid(format!("line {line}: {error} in `{text:.80}`"))
        })
    }
}
