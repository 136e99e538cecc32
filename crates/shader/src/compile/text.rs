//! Brings source files to one clean form.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Error, ErrorKind, Read, Result};
use std::path::Path;

use super::lexer::split;

/// The most text in one file, and in all includes of one shader.
pub const MAX_BYTES: usize = 16 << 20;

/// Reads a file of shader text: UTF-8, or UTF-16 with a byte-order mark, of up to 16 MiB.
pub fn read_text(path: &Path) -> Result<String> {
    // Opening a pipe may never return.
    if !path.metadata()?.is_file() {
        return Err(Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    check_size(File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?)?;
    // Code is ASCII, so other encodings can only garble comments.
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Reads and [`clean`]s a file.
pub fn read(path: &Path) -> Result<String> {
    clean(&read_text(path)?)
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        let limit = format!("shader text is limited to {} MiB", MAX_BYTES >> 20);
        return Err(Error::new(ErrorKind::FileTooLarge, limit));
    }
    Ok(())
}

/// Drops a byte-order mark and the words of comments, ends every line with `\n`, and leaves
/// only ASCII outside `#include` lines.
///
/// A block comment keeps its delimiters and line breaks, since a directive continues across it.
pub fn clean(text: &str) -> Result<String> {
    check_size(text.len())?;
    if text.contains('\0') {
        return Err(Error::new(
            ErrorKind::InvalidData,
            "it holds NUL bytes; save it as UTF-8 text",
        ));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut cleaned = String::with_capacity(text.len() + 1);
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let (piece, after) = rest.split_at(piece_length(rest, first));
        let line_breaks = piece.matches('\n');
        if piece.starts_with("//") {
            cleaned.extend(line_breaks);
        } else if let Some(comment) = piece.strip_prefix("/*") {
            cleaned.push_str("/*");
            cleaned.extend(line_breaks);
            cleaned.push_str(if comment.ends_with("*/") { "*/" } else { "" });
        } else {
            cleaned.push_str(piece);
        }
        rest = after;
    }
    cleaned.push('\n');
    Ok(cleaned.split_inclusive('\n').map(in_ascii).collect())
}

/// The preprocessor would cut other characters in two. Text from a web page has odd spaces, and
/// anything else becomes a character that is an error too.
fn in_ascii(line: &str) -> Cow<'_, str> {
    if line.is_ascii() || directive(line).is_some_and(|(word, _)| word == "include") {
        return line.into();
    }
    let stand_in = |c: char| match c {
        _ if c.is_ascii() => c,
        _ if c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}') => ' ',
        _ => '@',
    };
    line.chars().map(stand_in).collect()
}

/// The length of the comment, string or single character at the start of `text`.
fn piece_length(text: &str, first: char) -> usize {
    if text.starts_with("//") {
        // In Shift JIS, GBK and Big5 a character's second byte can be that of a backslash.
        let continues = |line: &str| {
            line.strip_suffix('\\').is_some_and(|line| line.ends_with(|c: char| c.is_ascii()))
        };
        let mut ends = text.match_indices('\n').map(|(end, _)| end);
        ends.find(|&end| !continues(&text[..end])).unwrap_or(text.len())
    } else if let Some(comment) = text.strip_prefix("/*") {
        comment.find("*/").map_or(text.len(), |end| end + 4)
    } else if first == '"' {
        text[1..].find(['"', '\n']).map_or(text.len(), |end| end + 2)
    } else {
        first.len_utf8()
    }
}

pub fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word_char)
}

/// The lines of cleaned text, each with its number and with the lines that continue it.
pub fn logical_lines(text: &str) -> impl Iterator<Item = (u32, Cow<'_, str>)> {
    let mut lines = (1..).zip(text.lines());
    std::iter::from_fn(move || {
        let (number, mut line) = lines.next().map(|(number, line)| (number, Cow::from(line)))?;
        while line.ends_with('\\') {
            line.to_mut().pop();
            line.to_mut().push_str(lines.next().map_or(" ", |(_, more)| more));
        }
        Some((number, line))
    })
}

/// The word after a line's `#`, and the rest.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let text = line.trim_start().strip_prefix('#')?.trim_start();
    Some(text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len())))
}

/// Leaves out each `#pragma` that holds more than words and brackets, none of which the compiler
/// acts on. Its preprocessor would print a string or `<<` there as bytes that are no text.
pub fn with_plain_pragmas(text: &str) -> String {
    let is_odd = |line: &str| {
        let is_plain = |it: &str| is_identifier(it) || it.len() == 1 || it.parse::<i32>().is_ok();
        directive(line).is_some_and(|(word, rest)| word == "pragma" && !split(rest).all(is_plain))
    };
    let mut kinds = logical_lines(text).map(|(number, line)| (number, is_odd(&line))).peekable();
    let mut is_left_out = false;
    let lines = (1..).zip(text.lines()).flat_map(|(number, line)| {
        is_left_out = kinds.next_if(|it| it.0 == number).map_or(is_left_out, |it| it.1);
        [if is_left_out { "" } else { line }, "\n"]
    });
    lines.collect()
}

/// The `#pragma` lines of cleaned text: each one's number, lower-case name and arguments.
pub fn pragmas(text: &str) -> impl Iterator<Item = (u32, String, Vec<String>)> {
    logical_lines(text).filter(|(_, line)| line.contains('#')).filter_map(|(number, line)| {
        let line = line.replace("/*", " ").replace("*/", " ").replace(';', " ");
        let mut words =
            directive(&line).filter(|&(word, _)| word == "pragma")?.1.split_whitespace();
        Some((number, words.next()?.to_ascii_lowercase(), words.map(String::from).collect()))
    })
}
