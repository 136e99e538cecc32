use std::sync::atomic::Ordering;

use ash::vk;

use crate::queue::{Segment, Semaphores};
use crate::{Gpu, Recording, Result, Ticket};

/// Work for the GPU, which runs in the order in which it was recorded.
///
/// Each step sees the results of all earlier ones. Dropping this discards the work.
#[must_use = "commands do nothing until they are submitted"]
pub struct Commands {
    /// More than one only where an edit fell between two steps.
    segments: Vec<Segment>,
    ticket: Ticket,
    gpu: Gpu,
}

impl Commands {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        gpu.require_alive()?;
        gpu.0.encoders.fetch_add(1, Ordering::Relaxed);
        Ok(Self { segments: Vec::new(), ticket: Ticket::new(gpu), gpu: gpu.clone() })
    }

    /// The GPU that these commands are for.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// A ticket that tells when these commands have run.
    pub fn ticket(&self) -> Ticket {
        self.ticket.clone()
    }

    /// Starts a step that sees all earlier work. The layers above record through this.
    pub fn step(&mut self) -> Result<&mut Recording> {
        let recording = self.recording()?;
        recording.barrier();
        Ok(recording)
    }

    /// Like [`step`](Self::step), for a direct dispatch and nothing else.
    ///
    /// It does not make indirect arguments visible, which on an H100 is half of a step's cost.
    pub fn direct_dispatch_step(&mut self) -> Result<&mut Recording> {
        let recording = self.recording()?;
        recording.kernel_barrier();
        Ok(recording)
    }

    /// Like [`step`](Self::step) without the barrier, for work that conflicts with nothing.
    pub fn recording(&mut self) -> Result<&mut Recording> {
        let edits = self.gpu.0.edits.load(Ordering::Acquire);
        if self.segments.last().is_none_or(|segment| segment.edits < edits) {
            let mut queue = self.gpu.0.queue.lock();
            queue.seal_edits()?;
            self.segments.push(Segment { recording: queue.recording()?, edits: queue.edits });
        }
        Ok(&mut self.segments.last_mut().expect("pushed above").recording)
    }

    /// Hands the work to the GPU, and returns without waiting for it.
    pub fn submit(self) -> Result<Ticket> {
        self.send(Semaphores::default())
    }

    /// Like [`submit`](Self::submit), between two binary semaphores.
    ///
    /// # Safety
    ///
    /// Both belong to this device and outlive the work. `wait` has a signal pending, and `signal`
    /// is unsignalled.
    pub unsafe fn submit_between(
        self,
        wait: vk::Semaphore,
        signal: vk::Semaphore,
    ) -> Result<Ticket> {
        self.send(Semaphores { wait: Some(wait), signal: Some(signal) })
    }

    fn send(mut self, semaphores: Semaphores) -> Result<Ticket> {
        let segments = std::mem::take(&mut self.segments);
        let number = self.gpu.0.queue.lock().submit(segments, semaphores)?;
        self.ticket.settle(Some(number));
        Ok(self.ticket())
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        self.ticket.settle(None);
        self.gpu.0.encoders.fetch_sub(1, Ordering::Relaxed);
    }
}
