use std::collections::VecDeque;

use crate::{AdapterKind, Device, Result, Ticket};

/// Lets the CPU run ahead of the GPU by a fixed number of frames, and no more.
pub struct FramesInFlight {
    most: usize,
    polls: bool,
    frames: VecDeque<Ticket>,
}

impl FramesInFlight {
    /// Allows `most` frames at once, counting the one being recorded. Two suits most programs.
    pub fn new(most: usize) -> Self {
        Self { most: most.max(1), polls: false, frames: VecDeque::new() }
    }

    /// Like [`new`](Self::new), but waits without sleeping, since a core that has just woken can take
    /// several times as long over the same work. A software driver needs the core, so there it sleeps.
    pub fn for_timing(device: &Device, most: usize) -> Self {
        Self { polls: device.adapter().kind != AdapterKind::Cpu, ..Self::new(most) }
    }

    /// Notes a submitted frame, and blocks until there is room for the next.
    pub fn push(&mut self, frame: Ticket) -> Result<()> {
        self.frames.push_back(frame);
        let excess = (self.frames.len() + 1).saturating_sub(self.most);
        self.frames.drain(..excess).try_for_each(|frame| {
            while self.polls && frame.is_submitted() && !frame.is_done()? {
                std::hint::spin_loop();
            }
            frame.wait()
        })
    }
}
