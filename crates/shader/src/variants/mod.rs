//! Changes to a shader that depend on how it is used, whatever language it came from.

mod capabilities;
mod split;
mod storage_formats;
mod tables;

pub use split::DispatchPart;

use crate::editor::Editor;
use crate::{Result, Shader};

impl Shader {
    fn edited(&self, edit: impl FnOnce(&mut Editor) -> Result<()>) -> Result<Self> {
        let mut editor = Editor::new(self.0.module.clone());
        edit(&mut editor)?;
        Self::from_spirv(bytemuck::cast_slice(&editor.words()))
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.0.hash == other.0.hash
    }
}
