//! Which places in a stored batch are in use, hidden or reused.
//!
//! An instance never moves, so kernels and handles can keep its index. Removal hides a place and
//! frees it for a later instance. A batch that was only ever appended to needs none of this.

use crate::table::Growing;
use crate::tables::HIDDEN;
use crate::{Buffer, Error, Gpu, Result};

const FREE: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Slots {
    /// Per place, the scene's revision when it was last reused, or `FREE`. Empty until first needed.
    generations: Vec<u64>,
    /// Per place, `HIDDEN` and its instance's creation number less its index.
    states: Vec<u32>,
    /// The GPU's copy of `states`, but for the edits that wait.
    pub memory: Option<Growing<u32>>,
    free: Vec<u32>,
    /// How far creation numbers have run ahead of the batch's length.
    pub reuses: u32,
}

impl Slots {
    /// The generation of the instance at `index`, or `None` if the place is free.
    pub fn generation(&self, index: u32) -> Option<u64> {
        Some(self.generations.get(index as usize).copied().unwrap_or(0)).filter(|&it| it != FREE)
    }

    pub fn check(&self, index: u32, generation: u64) -> Result<()> {
        if self.generation(index) == Some(generation) { Ok(()) } else { Err(Error::StaleHandle) }
    }

    /// The place that the next new instance reuses, if any is free.
    pub fn next_free(&self) -> Option<u32> {
        self.free.last().copied()
    }

    pub fn free_count(&self) -> usize {
        self.free.len()
    }

    /// Starts keeping states for a batch of `len`, unless it does already.
    pub fn start(&mut self, gpu: &Gpu, len: usize) -> Result<()> {
        if self.memory.is_none() {
            let mut memory = Growing::new(gpu)?;
            memory.extend_to(len)?;
            *self = Self {
                generations: vec![0; len],
                states: vec![0; len],
                memory: Some(memory),
                ..Self::default()
            };
        }
        Ok(())
    }

    /// Notes that the batch has grown to `len`.
    pub fn append(&mut self, len: usize) -> Result<()> {
        if let Some(memory) = &mut self.memory {
            memory.extend_to(len)?;
            if self.reuses > 0 {
                memory
                    .buffer()
                    .write(self.states.len(), &vec![self.reuses; len - self.states.len()])?;
            }
            self.states.resize(len, self.reuses);
            self.generations.resize(len, 0);
        }
        Ok(())
    }

    pub fn state(&self, index: u32) -> u32 {
        self.states[index as usize]
    }

    pub fn set_hidden(&mut self, index: u32, hidden: bool) {
        self.states[index as usize] = self.state(index) & !HIDDEN | if hidden { HIDDEN } else { 0 };
    }

    pub fn remove(&mut self, index: u32) {
        self.set_hidden(index, true);
        self.generations[index as usize] = FREE;
        self.free.push(index);
    }

    /// Gives [`next_free`](Self::next_free) to a new instance, which is later than all others.
    pub fn reuse(&mut self, index: u32, generation: u64) {
        self.states[index as usize] = self.states.len() as u32 + self.reuses - index;
        self.reuses += 1;
        self.generations[index as usize] = generation;
        self.free.pop();
    }

    /// Whether the creation numbers have grown enough to [renumber](Self::renumber) them.
    pub fn is_worn(&self) -> bool {
        self.reuses as usize > 3 * self.states.len() + 1024
    }

    /// Closes the gaps in the creation numbers, which keeps them small. They restart from the
    /// length, so that none is below its index. No edits may be waiting.
    pub fn renumber(&mut self) -> Result<()> {
        let len = self.states.len() as u32;
        let mut by_age: Vec<u32> = (0..len).collect();
        by_age.sort_by_key(|&index| index + (self.state(index) & !HIDDEN));
        let mut states = self.states.clone();
        for (index, number) in by_age.into_iter().zip(len..) {
            states[index as usize] = self.state(index) & HIDDEN | (number - index);
        }
        self.buffer().write(0, &states)?;
        (self.states, self.reuses) = (states, len);
        Ok(())
    }

    fn buffer(&self) -> &Buffer<u32> {
        self.memory.as_ref().expect("callers start the states first").buffer()
    }
}
