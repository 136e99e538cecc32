//! Brings source files to one clean form.

use std::fs::File;
use std::io::{Error, ErrorKind, Read, Result};
use std::path::Path;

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

/// Drops a byte-order mark and the words of comments, and ends every line with `\n`.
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
    Ok(cleaned)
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

/// The `#pragma` lines of cleaned text: each one's number, lower-case name and arguments.
pub fn pragmas(text: &str) -> impl Iterator<Item = (u32, String, Vec<String>)> {
    (1..).zip(text.lines()).filter(|(_, line)| line.contains('#')).filter_map(|(number, line)| {
        let line = line.replace("/*", " ").replace("*/", " ").replace(';', " ");
        let mut words = line.trim_start().strip_prefix('#')?.split_whitespace();
        words.next().filter(|&word| word == "pragma")?;
        Some((number, words.next()?.to_ascii_lowercase(), words.map(String::from).collect()))
    })
}
