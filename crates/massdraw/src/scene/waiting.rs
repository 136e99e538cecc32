//! Small edits wait on the CPU until something is about to read them, and then go up in one copy.
//! A copy of its own would cost each of them many times as much.

use std::ops::Range;

use super::batch::Contents;
use crate::{BatchId, Result, Scene};

/// A batch's edits go up once they take this many words, which bounds their memory.
const MOST_WORDS: usize = 1 << 18;

/// New values for some elements of an array, each of the same number of words.
#[derive(Default)]
pub(super) struct Patches {
    indices: Vec<u32>,
    words: Vec<u32>,
}

impl Patches {
    /// The zeroed words of element `index`, to fill in.
    pub fn add(&mut self, index: u32, words: usize) -> &mut [u32] {
        let start = self.words.len();
        self.indices.push(index);
        self.words.resize(start + words, 0);
        &mut self.words[start..]
    }

    /// Gives `write` the runs of elements in rising order, and the newest words of each.
    fn upload(&mut self, write: impl FnOnce(&[Range<usize>], &[u32]) -> Result<()>) -> Result<()> {
        let Some(stride) = self.words.len().checked_div(self.indices.len()) else { return Ok(()) };
        let mut order: Vec<_> = self
            .indices
            .iter()
            .zip(0u64..)
            .map(|(&index, age)| u64::from(index) << 32 | age)
            .collect();
        order.sort_unstable();
        let (mut runs, mut words) =
            (Vec::<Range<usize>>::new(), Vec::with_capacity(self.words.len()));
        for versions in order.chunk_by(|a, b| a >> 32 == b >> 32) {
            let newest = versions[versions.len() - 1];
            let (index, age) = ((newest >> 32) as usize, newest as u32 as usize);
            words.extend_from_slice(&self.words[age * stride..][..stride]);
            match runs.last_mut() {
                Some(run) if run.end == index => run.end += 1,
                _ => runs.push(index..index + 1),
            }
        }
        write(&runs, &words)?;
        *self = Self::default();
        Ok(())
    }
}

/// One batch's edits.
#[derive(Default)]
pub(super) struct Waiting {
    pub instances: Patches,
    pub states: Patches,
}

impl Scene {
    /// Makes sure that edits of a batch can be added to what waits, so that they cannot fail halfway.
    pub(super) fn make_room_to_wait(&mut self, batch: BatchId) -> Result<()> {
        self.gpu.require_alive()?;
        let words = |it: &Waiting| it.instances.words.len() + it.states.words.len();
        if self.waiting.get_mut().get(&batch).is_some_and(|it| words(it) >= MOST_WORDS) {
            self.upload_waiting()?;
        }
        Ok(())
    }

    /// Uploads all edits that wait. Those that fail go on waiting.
    pub(super) fn upload_waiting(&self) -> Result<()> {
        let mut all = self.waiting.lock();
        while let Some(mut next) = all.first_entry() {
            if let Contents::Stored(store, slots) = &self.batches[next.key()].contents {
                let Waiting { instances, states } = next.get_mut();
                instances.upload(|runs, words| store.write_runs(runs, words))?;
                states.upload(|runs, words| slots.write_runs(runs, words))?;
            }
            next.remove();
        }
        Ok(())
    }
}
