//! Changes a kernel's code and keeps its settings: for other keywords, or for a saved file.

use std::mem::replace;
use std::sync::Arc;
use std::time::{Duration, Instant};

use massdraw_shader::Error as ShaderError;

use super::{Active, Kernel};
use crate::{Error, Result};

/// Seems immediate to someone who saves a file, and costs a frame next to nothing.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub(super) struct Watcher {
    next_look: Instant,
    on_error: Arc<dyn Fn(Error) + Send + Sync>,
}

impl Kernel {
    /// Enables or disables a keyword of a `#pragma multi_compile` line.
    ///
    /// Of one line's enabled keywords the latest counts, and with none the line's first. Each
    /// combination is compiled when it is first chosen.
    pub fn set_keyword(&mut self, keyword: &str, enabled: bool) -> Result<&mut Self> {
        let known = self.shader.keywords();
        if !known.contains(&keyword) {
            return Err(ShaderError::unknown("keyword", keyword, known).into());
        }
        let others = self.keywords.iter().map(String::as_str).filter(|&other| other != keyword);
        let keywords: Vec<_> =
            others.chain(enabled.then_some(keyword)).map(str::to_owned).collect();
        if keywords != self.keywords {
            let program = match self.shelved.get(&keywords) {
                Some(program) => program.clone(),
                None => self.shader.program(&self.name, &keywords, &self.files)?,
            };
            let previous = replace(&mut self.active, Active::new(program, &self.settings)?);
            self.shelved.insert(replace(&mut self.keywords, keywords), previous.program);
        }
        Ok(self)
    }

    /// Compiles the kernel again if its file or an include has changed, and says whether it did.
    ///
    /// Everything that was set stays set. A broken edit gives its error once, and the last good
    /// kernel keeps running.
    pub fn reload(&mut self) -> Result<bool> {
        if !self.files.poll_changes() {
            return Ok(false);
        }
        let shader = self.shader.read_again()?;
        let known = shader.keywords();
        let keywords: Vec<_> =
            self.keywords.iter().filter(|it| known.contains(&it.as_str())).cloned().collect();
        self.active =
            Active::new(shader.program(&self.name, &keywords, &self.files)?, &self.settings)?;
        (self.shader, self.keywords) = (shader, keywords);
        self.shelved.clear();
        Ok(true)
    }

    /// Makes dispatches [`reload`](Self::reload) by themselves, looking up to five times a second.
    pub fn reload_on_save(
        &mut self,
        on_error: impl Fn(Error) + Send + Sync + 'static,
    ) -> &mut Self {
        self.watcher = Some(Watcher { next_look: Instant::now(), on_error: Arc::new(on_error) });
        self
    }

    pub(super) fn reload_if_watching(&mut self) {
        let Some(watcher) = self.watcher.as_mut().filter(|it| it.next_look <= Instant::now())
        else {
            return;
        };
        watcher.next_look = Instant::now() + WATCH_INTERVAL;
        let on_error = watcher.on_error.clone();
        if let Err(error) = self.reload() {
            on_error(error);
        }
    }
}
