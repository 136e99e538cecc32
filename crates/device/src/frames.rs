use std::collections::VecDeque;

use crate::{Result, Ticket};

/// Lets the CPU run ahead of the GPU by a fixed number of frames, and no more.
pub struct FramesInFlight {
    most: usize,
    frames: VecDeque<Ticket>,
}

impl FramesInFlight {
    /// Allows `most` frames at once, counting the one being recorded. Two suits most programs.
    pub fn new(most: usize) -> Self {
        Self { most: most.max(1), frames: VecDeque::new() }
    }

    /// Notes a submitted frame, and blocks until there is room for the next.
    pub fn push(&mut self, frame: Ticket) -> Result<()> {
        self.frames.push_back(frame);
        let excess = (self.frames.len() + 1).saturating_sub(self.most);
        self.frames.drain(..excess).try_for_each(|frame| frame.wait())
    }
}
