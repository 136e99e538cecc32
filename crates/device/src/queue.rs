use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

use crate::moves::Moves;
use crate::recording::Level;
use crate::{Device, Error, Recording, Result};

/// Past this many unfinished submits the CPU waits, which bounds the memory that they hold.
const MOST_SUBMITS_IN_FLIGHT: usize = 64;

/// Each keeps the memory of its longest use, which one huge submit must not leave behind.
const MOST_SPARE_RECORDINGS: usize = 256;

/// A part of a [`Commands`](crate::Commands), to run after the first `edits` edits.
pub(crate) struct Segment {
    pub recording: Box<Recording>,
    pub edits: u64,
}

/// Binary semaphores that tie a submit to a swapchain.
#[derive(Default, Clone, Copy)]
pub(crate) struct Semaphores {
    pub wait: Option<vk::Semaphore>,
    pub signal: Option<vk::Semaphore>,
}

/// The Vulkan queue, the work that waits for the next submit, and the work in flight.
pub(crate) struct Queue {
    device: Device,
    pub raw: vk::Queue,
    /// Secondary on an adopted device, so that any work can go into its owner's command buffers.
    level: Level,
    submits: u64,
    in_flight: VecDeque<(u64, Vec<Box<Recording>>)>,
    spare: Vec<Box<Recording>>,
    /// Fills new objects. It goes first in the next submit, since nothing earlier can use them.
    initial: Option<Box<Recording>>,
    /// The edits since the last `seal_edits`.
    open_edits: Option<Box<Recording>>,
    /// Ended recordings, each with the number of edits made up to its end.
    sealed: Vec<Segment>,
    /// How many of `sealed` are in a command buffer for the coming submit.
    placed: usize,
    /// Whether the coming submit is a [`Handover`](crate::Handover)'s.
    lent: bool,
    /// The number of edits ever made.
    pub edits: u64,
    /// How many of them have been submitted.
    submitted_edits: u64,
    pub moves: Arc<Mutex<Moves>>,
    /// The memory that unsubmitted initial work and edits hold, in bytes.
    pub waiting_bytes: u64,
}

impl Queue {
    pub fn new(device: &Device, raw: vk::Queue) -> Self {
        Self {
            device: device.clone(),
            raw,
            level: if device.is_adopted() { Level::SECONDARY } else { Level::PRIMARY },
            submits: 0,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            initial: None,
            open_edits: None,
            sealed: Vec::new(),
            placed: 0,
            lent: false,
            edits: 0,
            submitted_edits: 0,
            moves: Arc::default(),
            waiting_bytes: 0,
        }
    }

    /// A recording that has begun.
    pub fn recording(&mut self) -> Result<Box<Recording>> {
        self.recording_at(self.level)
    }

    fn recording_at(&mut self, level: Level) -> Result<Box<Recording>> {
        self.reclaim()?;
        let mut recording = match self.spare.iter().rposition(|it| it.level() == level) {
            Some(index) => self.spare.remove(index),
            None => Recording::new(&self.device, level)?,
        };
        recording.begin()?;
        Ok(recording)
    }

    pub fn initial(&mut self) -> Result<&mut Recording> {
        let recording = self.initial.take().map_or_else(|| self.recording(), Ok)?;
        Ok(self.initial.insert(recording))
    }

    pub fn next_edit(&mut self) -> Result<&mut Recording> {
        let recording = self.open_edits.take().map_or_else(|| self.recording(), Ok)?;
        self.edits += 1;
        Ok(self.open_edits.insert(recording))
    }

    /// Ends the recording of edits, so that other work can go between them and later ones.
    pub fn seal_edits(&mut self) -> Result<()> {
        let open = self.open_edits.take();
        self.seal(open, self.edits)
    }

    fn seal(&mut self, recording: Option<Box<Recording>>, edits: u64) -> Result<()> {
        if let Some(mut recording) = recording {
            // Calls that have returned `Ok` count on this work, and it cannot be recorded again.
            recording.end().map_err(|_| self.device.give_up())?;
            self.sealed.push(Segment { recording, edits });
        }
        Ok(())
    }

    /// Ends `segments`, and lists their buffers with the waiting work in its place among them.
    fn gather(&mut self, segments: &mut Vec<Segment>) -> Result<Vec<vk::CommandBuffer>> {
        self.seal_edits()?;
        let initial = self.initial.take();
        self.seal(initial, 0)?;
        let seen = segments.first().map_or(self.edits, |segment| segment.edits);
        let copies = self.moves.lock().around(seen, self.carried_edits());
        for (at, (edits, copy, way)) in copies.into_iter().enumerate() {
            let mut recording = self.recording()?;
            copy(&mut recording, way)?;
            segments.insert(at, Segment { recording, edits });
        }
        segments.iter_mut().try_for_each(|segment| segment.recording.end())?;
        // The sort is stable, so edits stay ahead of the segment that first saw them.
        let mut ordered: Vec<_> = self.sealed[self.placed..].iter().chain(&*segments).collect();
        ordered.sort_by_key(|segment| segment.edits);
        Ok(ordered.iter().map(|segment| segment.recording.raw()).collect())
    }

    /// How many edits are submitted, or in a command buffer for the coming submit.
    fn carried_edits(&self) -> u64 {
        self.sealed[..self.placed].iter().map(|it| it.edits).fold(self.submitted_edits, u64::max)
    }

    /// Records the waiting work and `segments` into `primary`.
    ///
    /// # Safety
    ///
    /// Recordings are secondary, and `primary` can take them. The caller holds `segments` for as
    /// long as `primary` may run.
    pub unsafe fn execute_in(
        &mut self,
        primary: vk::CommandBuffer,
        segments: &mut Vec<Segment>,
    ) -> Result<()> {
        // One at a time, since validation does not follow layouts within a call.
        for buffer in self.gather(segments)? {
            // SAFETY: the buffer is ended, and the caller vouches for the rest.
            unsafe { self.device.raw().cmd_execute_commands(primary, &[buffer]) };
        }
        self.placed = self.sealed.len();
        Ok(())
    }

    /// Leaves the coming submit to someone else, until `take_back`.
    pub fn lend(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.lent, true) { Err(Error::HandedOver) } else { Ok(()) }
    }

    /// Waiting work that was placed and not submitted waits again.
    pub fn take_back(&mut self) {
        (self.lent, self.placed) = (false, 0);
    }

    /// Submits `segments`, with the waiting work in its place among them. Returns the submit's
    /// number. On failure the waiting work stays, for the next submit.
    pub fn submit(&mut self, segments: Vec<Segment>, semaphores: Semaphores) -> Result<u64> {
        self.lend()?;
        let number = self.submit_own(segments, semaphores);
        self.take_back();
        number
    }

    fn submit_own(&mut self, mut segments: Vec<Segment>, semaphores: Semaphores) -> Result<u64> {
        self.make_way()?;
        let (buffers, primary) = if self.level == Level::PRIMARY {
            (self.gather(&mut segments)?, None)
        } else {
            let mut primary = self.recording_at(Level::PRIMARY)?;
            // SAFETY: the primary has just begun, and goes into flight with the segments.
            unsafe { self.execute_in(primary.raw(), &mut segments) }?;
            primary.end()?;
            (vec![primary.raw()], Some(primary))
        };
        let buffers: Vec<_> = (buffers.into_iter())
            .map(|raw| vk::CommandBufferSubmitInfo::default().command_buffer(raw))
            .collect();
        let wait = semaphores.wait.map(describe);
        let mut signals = vec![self.next_signal()];
        signals.extend(semaphores.signal.map(describe));
        let info = vk::SubmitInfo2::default()
            .command_buffer_infos(&buffers)
            .wait_semaphore_infos(wait.as_slice())
            .signal_semaphore_infos(&signals);
        // SAFETY: the buffers are ended and are held below, and `&mut self` guards the queue.
        let result =
            unsafe { self.device.raw().queue_submit2(self.raw, &[info], vk::Fence::null()) };
        self.device.check(result)?;
        self.placed = self.sealed.len();
        Ok(self.submitted(segments.into_iter().map(|it| it.recording).chain(primary)))
    }

    /// Call before each submit.
    pub fn make_way(&mut self) -> Result<()> {
        self.device.fault_point()?;
        if self.in_flight.len() >= MOST_SUBMITS_IN_FLIGHT {
            self.device.wait_for(self.in_flight[0].0)?;
        }
        self.reclaim()
    }

    /// What the coming submit must signal.
    pub fn next_signal(&self) -> vk::SemaphoreSubmitInfo<'static> {
        describe(self.device.timeline()).value(self.submits + 1)
    }

    /// Holds the placed work and `recordings` until their submit has run, and returns its number.
    pub fn submitted(&mut self, recordings: impl Iterator<Item = Box<Recording>>) -> u64 {
        self.submitted_edits = self.carried_edits();
        let placed = self.sealed.drain(..std::mem::take(&mut self.placed)).map(|it| it.recording);
        self.submits += 1;
        self.in_flight.push_back((self.submits, placed.chain(recordings).collect()));
        self.waiting_bytes = 0;
        self.submits
    }

    /// Releases what finished submits held.
    pub fn reclaim(&mut self) -> Result<()> {
        self.device.finished().map(|finished| self.release_up_to(finished))
    }

    fn release_up_to(&mut self, finished: u64) {
        while let Some((_, recordings)) = self.in_flight.pop_front_if(|it| it.0 <= finished) {
            for mut recording in recordings {
                recording.release();
                if self.spare.len() < MOST_SPARE_RECORDINGS {
                    self.spare.push(recording);
                }
            }
        }
    }

    pub fn wait_idle(&mut self) {
        // SAFETY: `&mut self` guards the queue.
        let wait = || self.device.check(unsafe { self.device.raw().queue_wait_idle(self.raw) });
        // On a lost device Vulkan counts the work as finished. Without memory, it may still run.
        while wait() == Err(Error::OutOfMemory)
            && self.device.finished().is_ok_and(|it| it < self.submits)
        {
            std::thread::yield_now();
        }
        self.release_up_to(self.submits);
    }
}

fn describe(semaphore: vk::Semaphore) -> vk::SemaphoreSubmitInfo<'static> {
    vk::SemaphoreSubmitInfo::default()
        .semaphore(semaphore)
        .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.wait_idle();
    }
}
