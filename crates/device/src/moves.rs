//! Objects that an edit has replaced with a copy, while open commands may still write the original.
//!
//! If another submit carries that edit ahead of those commands, their writes would be left behind.
//! So the contents go back to the original for them, and then forward again.

use std::sync::Arc;

use crate::{Gpu, Recording, Result};

/// Which way a moved object's contents are copied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// From the original to what replaces it.
    Forward,
    /// From that to the original.
    Back,
}

/// Records a barrier, and a copy between an object and what replaces it.
pub trait Transfer: Fn(&mut Recording, Way) -> Result<()> + Send + Sync + 'static {}

impl<T: Fn(&mut Recording, Way) -> Result<()> + Send + Sync + 'static> Transfer for T {}

#[derive(Default)]
pub(crate) struct Moves {
    /// Each with the number of edits up to its own, in order.
    moves: Vec<(u64, Arc<dyn Transfer>)>,
    /// For each open `Commands`, the number of edits before it.
    open: Vec<u64>,
}

impl Way {
    /// The source and the target of this copy.
    pub fn ends<T>(self, original: T, replacement: T) -> (T, T) {
        match self {
            Self::Forward => (original, replacement),
            Self::Back => (replacement, original),
        }
    }
}

impl Moves {
    pub fn any_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn open(&mut self, edits: u64) {
        self.open.push(edits);
    }

    pub fn close(&mut self, edits: u64) {
        if let Some(at) = self.open.iter().position(|&open| open == edits) {
            self.open.swap_remove(at);
        }
        let oldest = self.open.iter().min().unwrap_or(&u64::MAX);
        self.moves.retain(|(edit, _)| edit > oldest);
    }

    /// The copies, in order, around work that saw `seen` edits and runs after `carried` of them.
    /// Each comes with the number of edits that it follows.
    pub fn around(&self, seen: u64, carried: u64) -> Vec<(u64, Arc<dyn Transfer>, Way)> {
        let missed = self.moves.iter().filter(|(edit, _)| (seen + 1..=carried).contains(edit));
        let back = missed.clone().rev().map(|(_, copy)| (0, copy.clone(), Way::Back));
        back.chain(missed.map(|(edit, copy)| (*edit, copy.clone(), Way::Forward))).collect()
    }
}

impl Gpu {
    /// Makes an [`edit`](Self::edit) that copies an object into one that replaces it. What open
    /// commands write to the original gets there too, whichever is submitted first.
    pub fn move_contents(&self, bytes: u64, copy: impl Transfer) -> Result<()> {
        let copy = Arc::new(copy);
        let note = |edits| {
            let mut moves = self.0.moves.lock();
            if moves.any_open() {
                moves.moves.push((edits, copy.clone()));
            }
        };
        self.edit_then(bytes, |recording| copy(recording, Way::Forward), note)
    }
}
