//! The line syntax that OBJ and MTL share.

use crate::error::Error;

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
