use std::collections::VecDeque;

use ash::vk;

use crate::{Device, Recording, Result};

/// Past this many unfinished submits the CPU waits, which bounds the memory that they hold.
const MOST_SUBMITS_IN_FLIGHT: usize = 64;

/// A part of a [`Commands`](crate::Commands), to run after the first `edits` edits.
pub(crate) struct Segment {
    pub recording: Recording,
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
    submits: u64,
    in_flight: VecDeque<(u64, Vec<Recording>)>,
    spare: Vec<Recording>,
    /// Fills new objects. It goes first in the next submit, since nothing earlier can use them.
    initial: Option<Recording>,
    /// The edits since the last `seal_edits`.
    open_edits: Option<Recording>,
    /// Ended recordings, each with the number of edits made up to its end.
    sealed: VecDeque<Segment>,
    /// The number of edits ever made.
    pub edits: u64,
    /// The memory that unsubmitted initial work and edits hold, in bytes.
    pub waiting_bytes: u64,
}

impl Queue {
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            // SAFETY: the device was made with one queue of this family.
            raw: unsafe { device.raw().get_device_queue(device.queue_family(), 0) },
            submits: 0,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            initial: None,
            open_edits: None,
            sealed: VecDeque::new(),
            edits: 0,
            waiting_bytes: 0,
        }
    }

    /// A recording that has begun.
    pub fn recording(&mut self) -> Result<Recording> {
        self.reclaim()?;
        let mut recording = self.spare.pop().map_or_else(|| Recording::new(&self.device), Ok)?;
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
        if let Some(mut recording) = self.open_edits.take() {
            recording.end()?;
            self.sealed.push_back(Segment { recording, edits: self.edits });
        }
        Ok(())
    }

    /// Submits `segments`, with the waiting work in its place among them. Returns the submit's
    /// number. On failure the waiting work stays, for the next submit.
    pub fn submit(&mut self, mut segments: Vec<Segment>, semaphores: Semaphores) -> Result<u64> {
        self.device.fault_point()?;
        if self.in_flight.len() >= MOST_SUBMITS_IN_FLIGHT {
            self.device.wait_for(self.in_flight[0].0)?;
        }
        self.reclaim()?;
        self.seal_edits()?;
        if let Some(mut recording) = self.initial.take() {
            recording.end()?;
            self.sealed.push_back(Segment { recording, edits: 0 });
        }
        segments.iter_mut().try_for_each(|segment| segment.recording.end())?;

        // The sort is stable, so edits stay ahead of the segment that first saw them.
        let mut ordered: Vec<_> = self.sealed.iter().chain(&segments).collect();
        ordered.sort_by_key(|segment| segment.edits);
        let buffers: Vec<_> = ordered
            .iter()
            .map(|it| vk::CommandBufferSubmitInfo::default().command_buffer(it.recording.raw()))
            .collect();
        let describe = |semaphore| {
            vk::SemaphoreSubmitInfo::default()
                .semaphore(semaphore)
                .stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
        };
        let number = self.submits + 1;
        let wait = semaphores.wait.map(describe);
        let mut signals = vec![describe(self.device.timeline()).value(number)];
        signals.extend(semaphores.signal.map(describe));
        let info = vk::SubmitInfo2::default()
            .command_buffer_infos(&buffers)
            .wait_semaphore_infos(wait.as_slice())
            .signal_semaphore_infos(&signals);
        // SAFETY: the buffers are ended and are held below, and `&mut self` guards the queue.
        let result =
            unsafe { self.device.raw().queue_submit2(self.raw, &[info], vk::Fence::null()) };
        self.device.check(result)?;

        let recordings = self.sealed.drain(..).chain(segments).map(|it| it.recording).collect();
        self.in_flight.push_back((number, recordings));
        self.submits = number;
        self.waiting_bytes = 0;
        Ok(number)
    }

    /// Releases what finished submits held.
    pub fn reclaim(&mut self) -> Result<()> {
        self.device.finished().map(|finished| self.release_up_to(finished))
    }

    fn release_up_to(&mut self, finished: u64) {
        while let Some((_, recordings)) = self.in_flight.pop_front_if(|it| it.0 <= finished) {
            for mut recording in recordings {
                recording.release();
                self.spare.push(recording);
            }
        }
    }

    pub fn wait_idle(&mut self) {
        // SAFETY: `&mut self` guards the queue. On a lost device the wait fails at once, and
        // Vulkan counts the work as finished.
        let _ = self.device.check(unsafe { self.device.raw().queue_wait_idle(self.raw) });
        self.release_up_to(self.submits);
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.wait_idle();
    }
}
