//! The files of one compilation. Each is read once, so that every pass sees the same text.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::lexer::Place;
use super::search::{Origin, Search, same_file};
use super::{CompileError, CompileOptions, Diagnostic, Source, text};
use crate::WatchedFiles;

const MAX_DEPTH: usize = 64;
const MAX_INCLUDES: usize = 4096;

/// A file's number. The compiler sees only these, so no character of a path can reach a `#line`.
pub type FileId = usize;

/// The file that is being compiled.
pub const MAIN_FILE: FileId = 0;

struct File {
    origin: Origin,
    text: Rc<str>,
    /// Whether the preprocessor has asked for it.
    is_included: bool,
}

/// What an `#include` line finds, and the files on which that depends.
type Outcome = (Result<FileId, String>, WatchedFiles);

pub struct Includes<'a> {
    pub source: &'a Source,
    options: &'a CompileOptions,
    files: RefCell<Vec<File>>,
    outcomes: RefCell<HashMap<(String, FileId), Outcome>>,
    /// The files of this pass that said `#pragma once`.
    once: RefCell<Vec<FileId>>,
    /// The includes of this pass, and their bytes.
    spent: Cell<(usize, usize)>,
}

impl<'a> Includes<'a> {
    pub fn new(source: &'a Source, options: &'a CompileOptions) -> Self {
        let origin = source.path.clone().map_or(Origin::Memory(source.name.clone()), Origin::Disk);
        let main = File { origin, text: source.text.as_str().into(), is_included: true };
        let (outcomes, once, spent) = Default::default();
        Self { source, options, files: RefCell::new(vec![main]), outcomes, once, spent }
    }

    /// Call before each run of the preprocessor.
    pub fn start_pass(&self) {
        self.once.take();
        self.spent.take();
    }

    /// Whether an in-memory header of this name was included.
    pub fn included(&self, header: &str) -> bool {
        let origin = Origin::Memory(header.into());
        self.files.borrow().iter().any(|file| file.is_included && file.origin == origin)
    }

    pub fn diagnostic(&self, file: FileId, line: Option<u32>, message: String) -> Diagnostic {
        let file = match self.files.borrow().get(file).map(|file| &file.origin) {
            Some(Origin::Disk(path)) => path.display().to_string(),
            Some(Origin::Memory(name)) => name.clone(),
            None => self.source.name.clone(),
        };
        Diagnostic { file, line, message }
    }

    pub fn error_at(&self, (place, message): (Place, String)) -> CompileError {
        self.diagnostic(place.file, Some(place.line), message).into()
    }

    /// The main file and all that it may include, whatever `#if` stands around that, up to the limits.
    pub fn reachable(&self) -> Vec<(FileId, Rc<str>)> {
        let mut reached = Vec::new();
        while let Some(text) = self.text_of(reached.len()) {
            let directives = text.lines().filter_map(text::directive);
            for (_, rest) in directives.filter(|&(word, _)| word == "include") {
                let bytes = self.files.borrow().iter().map(|file| file.text.len()).sum::<usize>();
                if let Some(wanted) = rest.split(['"', '<', '>']).nth(1)
                    && self.outcomes.borrow().len() < MAX_INCLUDES
                    && bytes <= 2 * text::MAX_BYTES
                {
                    _ = self.find(wanted, reached.len());
                }
            }
            reached.push((reached.len(), text));
        }
        reached
    }

    /// The number and text of what `from` includes as `wanted`.
    pub fn open(
        &self,
        wanted: &str,
        from: FileId,
        depth: usize,
    ) -> Result<(FileId, String), String> {
        if depth > MAX_DEPTH {
            // A file that includes itself twice would otherwise be tried 2^64 times.
            self.spent.set((MAX_INCLUDES, 0));
            return Err(format!(
                "includes nest over {MAX_DEPTH} deep; does a file include itself?"
            ));
        }
        let (count, bytes) = self.spent.get();
        if count >= MAX_INCLUDES || bytes > text::MAX_BYTES {
            let size = text::MAX_BYTES >> 20;
            return Err(format!(
                "over {MAX_INCLUDES} includes or {size} MiB; does a file include itself?"
            ));
        }
        let (found, watched) = self.find(wanted, from);
        self.source.files().merge(&watched);
        let id = found?;
        let file = &mut self.files.borrow_mut()[id];
        file.is_included = true;
        // glslang ignores this pragma.
        let mut once = self.once.borrow_mut();
        let text = if once.contains(&id) { "" } else { &file.text };
        once.extend(text::pragmas(text).any(|(_, name, _)| name == "once").then_some(id));
        self.spent.set((count + 1, bytes + text.len()));
        Ok((id, text::with_plain_pragmas(text)))
    }

    fn text_of(&self, file: FileId) -> Option<Rc<str>> {
        Some(self.files.borrow().get(file)?.text.clone())
    }

    fn find(&self, wanted: &str, from: FileId) -> Outcome {
        let search = |&(ref wanted, from): &(String, FileId)| {
            let (mut files, watched) = (self.files.borrow_mut(), WatchedFiles::default());
            let main = self.source.path.as_deref();
            // `#line` lets a shader call itself anything.
            let from = &files.get(from).unwrap_or(&files[MAIN_FILE]).origin;
            let found =
                Search { main, options: self.options, watched: &watched }.find(wanted, from);
            let id = found.map(|(origin, text)| {
                files
                    .iter()
                    .position(|file| *file.text == text && same_file(&file.origin, &origin))
                    .unwrap_or_else(|| {
                        files.push(File { origin, text: text.into(), is_included: false });
                        files.len() - 1
                    })
            });
            (id, watched)
        };
        let key = (wanted.replace('\\', "/"), from);
        self.outcomes.borrow_mut().entry(key).or_insert_with_key(search).clone()
    }
}
