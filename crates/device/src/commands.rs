use std::any::Any;
use std::sync::atomic::Ordering;

use ash::vk;

use crate::deferred::Share;
use crate::queue::{Segment, Semaphores};
use crate::{Deferred, Error, Gpu, Recording, Result, Ticket};

/// A longer run of deferred steps is shared among the cores, this many at a time. On an H100 the
/// driver takes 0.3 ms over them, which dwarfs the cost of another command buffer.
const SHARE_STEPS: usize = 256;

/// Work for the GPU, which runs in the order in which it was recorded.
///
/// Each step sees the results of all earlier ones. Dropping this discards the work.
#[must_use = "commands do nothing until they are submitted"]
pub struct Commands {
    /// They follow the last segment, which holds what they use and so is dropped after them.
    shares: Vec<Share>,
    /// They follow the shares.
    deferred: Option<Box<dyn Deferred>>,
    /// More than one only where an edit fell between two steps, or steps were shared.
    segments: Vec<Segment>,
    /// The number of edits before it.
    opened_at: u64,
    ticket: Ticket,
    gpu: Gpu,
}

impl Commands {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        gpu.require_alive()?;
        let opened_at = gpu.0.edits.load(Ordering::Acquire);
        gpu.0.moves.lock().open(opened_at);
        Ok(Self {
            shares: Vec::new(),
            deferred: None,
            segments: Vec::new(),
            opened_at,
            ticket: Ticket::new(gpu),
            gpu: gpu.clone(),
        })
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

    /// Like [`step`](Self::step) without the barrier, for work that conflicts with nothing.
    pub fn recording(&mut self) -> Result<&mut Recording> {
        self.record_deferred();
        if self.is_behind_edits() {
            let mut queue = self.gpu.0.queue.lock();
            queue.seal_edits()?;
            self.segments.push(Segment { recording: queue.recording()?, edits: queue.edits });
        }
        Ok(&mut self.segments.last_mut().expect("pushed above").recording)
    }

    /// Lets `add` add a step to a run of them, which is recorded before whatever else comes next.
    ///
    /// The recording that `add` gets is only for keeping and staging what the step uses.
    pub fn defer<T: Deferred + Default, E: From<Error>>(
        &mut self,
        add: impl FnOnce(&mut T, &mut Recording) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_other = |run: &dyn Deferred| !(run as &dyn Any).is::<T>();
        if self.is_behind_edits() || self.deferred.as_deref().is_some_and(is_other) {
            self.recording()?;
            self.deferred = None;
        }
        let run = self.deferred.get_or_insert_with(|| Box::new(T::default()));
        if run.steps() >= SHARE_STEPS {
            let recording = self.gpu.0.queue.lock().recording()?;
            self.shares
                .push(Share::start(std::mem::replace(run, Box::new(T::default())), recording));
        }
        let run = (&mut **run as &mut dyn Any).downcast_mut().expect("checked above");
        add(run, &mut self.segments.last_mut().expect("there is one unless behind").recording)
    }

    /// Shows `text` at this point in a debugger such as RenderDoc. Without one, it does nothing.
    pub fn mark(&mut self, text: impl std::fmt::Display) -> Result<()> {
        if let Some(label) = self.gpu.label(text) {
            self.recording()?.mark(Some(&label));
        }
        Ok(())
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
        let segments = std::mem::take(self.segments());
        let number = self.gpu.0.queue.lock().submit(segments, semaphores)?;
        self.ticket.settle(Some(number));
        Ok(self.ticket())
    }

    /// All the work, in order.
    pub(crate) fn segments(&mut self) -> &mut Vec<Segment> {
        self.record_deferred();
        &mut self.segments
    }

    /// Whether the next step needs a new segment.
    fn is_behind_edits(&self) -> bool {
        let edits = self.gpu.0.edits.load(Ordering::Acquire);
        self.segments.last().is_none_or(|segment| segment.edits < edits)
    }

    fn record_deferred(&mut self) {
        let Some(&Segment { edits, .. }) = self.segments.last() else { return };
        let shared = Share::finish_all(&mut self.shares);
        self.segments.extend(shared.map(|recording| Segment { recording, edits }));
        if let Some((run, last)) = self.deferred.as_mut().zip(self.segments.last_mut()) {
            run.record(&mut last.recording);
        }
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        self.ticket.settle(None);
        self.gpu.0.moves.lock().close(self.opened_at);
    }
}
