//! Small edits wait on the CPU until something is about to read them.

use std::collections::BTreeMap;

use super::patches::{Patcher, Patches};
use crate::source::Memory;
use crate::{BatchId, Result, Scene};

/// A batch's edits go up once they take this many words, which bounds their memory.
const MOST_WORDS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Waiting {
    pub batches: BTreeMap<BatchId, Edits>,
    patcher: Patcher,
}

#[derive(Default)]
pub(super) struct Edits {
    pub instances: Patches,
    pub states: Patches,
}

impl Waiting {
    pub fn edits_of(&mut self, batch: BatchId) -> &mut Edits {
        self.batches.entry(batch).or_default()
    }
}

impl Scene {
    /// Makes sure that edits of a batch can be added to what waits, so that they cannot fail halfway.
    pub(super) fn make_room_to_wait(&mut self, batch: BatchId) -> Result<()> {
        self.gpu.require_alive()?;
        let edits = self.waiting.get_mut().batches.get(&batch);
        if edits.is_some_and(|it| it.instances.words() + it.states.words() >= MOST_WORDS) {
            self.upload_waiting()?;
        }
        Ok(())
    }

    /// Uploads all edits that wait. Those that fail go on waiting.
    pub(super) fn upload_waiting(&self) -> Result<()> {
        let Waiting { batches, patcher } = &mut *self.waiting.lock();
        while let Some(mut next) = batches.first_entry() {
            let (entry, edits) = (&self.batches[next.key()], next.get_mut());
            patcher.apply(&mut edits.instances, &entry.source().memory)?;
            if let Some(states) = entry.states() {
                patcher.apply(&mut edits.states, &Memory::Buffer(states.clone()))?;
            }
            next.remove();
        }
        Ok(())
    }
}
