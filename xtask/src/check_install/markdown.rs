//! The code in a page of documentation.

use anyhow::Result;

use crate::files;

pub struct Block {
    pub language: String,
    pub code: String,
}

impl Block {
    /// What a first line such as `// src/main.rs` names.
    pub fn file_name(&self) -> Option<&str> {
        let (mark, name) = self.code.lines().next()?.split_once(' ')?;
        matches!(mark, "//" | "#").then_some(name)
    }
}

pub fn code_blocks(page: &str) -> Result<Vec<Block>> {
    let text = files::read_text(&crate::root().join(page))?;
    let fenced = text.split("\n```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
    let block = |(info, code): (&str, &str)| Block {
        language: info.split(',').next().unwrap_or(info).to_owned(),
        code: format!("{code}\n"),
    };
    Ok(fenced.map(block).collect())
}
