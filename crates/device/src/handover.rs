use ash::prelude::VkResult;
use ash::vk;

use crate::{Commands, Error, Gpu, Result, Ticket};

/// Commands that went into another renderer's command buffer, and wait for its submit.
///
/// Until then the `Gpu` makes no submit of its own: calls that need one fail with
/// [`Error::HandedOver`]. Dropping this discards the commands, and keeps the writes.
#[must_use = "the command buffer must be submitted through this"]
pub struct Handover {
    commands: Vec<Commands>,
    gpu: Gpu,
}

impl Commands {
    /// Puts these commands, and the writes that they must see, into `command_buffer`.
    ///
    /// They see all that was recorded before them, and all that is recorded after sees them. They
    /// leave no pipeline, descriptor or dynamic state bound. The `Gpu` must be [adopted](Gpu::adopt).
    ///
    /// # Safety
    ///
    /// `command_buffer` is a primary one for the adopted queue's family. It is recording, outside
    /// any render pass, query or conditional rendering. It runs through [`Handover::submit`] or never.
    pub unsafe fn record_into(self, command_buffer: vk::CommandBuffer) -> Result<Handover> {
        if !self.gpu().is_adopted() {
            return Err(Error::NotAdopted);
        }
        self.gpu().0.queue.lock().lend()?;
        let mut handover = Handover { commands: Vec::new(), gpu: self.gpu().clone() };
        // SAFETY: the caller vouches for the same.
        unsafe { handover.append(self, command_buffer) }?;
        Ok(handover)
    }
}

impl Handover {
    /// Adds more commands to the same submit.
    ///
    /// # Safety
    ///
    /// As for [`Commands::record_into`]. `command_buffer` is the earlier one, or runs after it.
    pub unsafe fn append(
        &mut self,
        mut commands: Commands,
        command_buffer: vk::CommandBuffer,
    ) -> Result<()> {
        self.gpu.require_same(commands.gpu())?;
        commands.step()?;
        // SAFETY: the caller vouches for the buffer, and `self` holds the segments from here on.
        unsafe { self.gpu.0.queue.lock().execute_in(command_buffer, commands.segments()) }?;
        self.commands.push(commands);
        Ok(())
    }

    /// Lends the queue to `submit`, with the timeline signal that tells massdraw when it is over.
    ///
    /// # Safety
    ///
    /// `submit` returns `Ok` just if it has submitted the command buffers to the queue, once, with
    /// the signal in their batch or a later one. It does not call into this `Gpu`.
    pub unsafe fn submit(
        mut self,
        submit: impl FnOnce(vk::Queue, vk::SemaphoreSubmitInfo<'static>) -> VkResult<()>,
    ) -> Result<Ticket> {
        let mut queue = self.gpu.0.queue.lock();
        queue.make_way()?;
        self.gpu.check(submit(queue.raw, queue.next_signal()))?;
        let segments = self.commands.iter_mut().flat_map(|it| it.segments().drain(..));
        let number = queue.submitted(segments.map(|it| it.recording));
        self.commands.iter().for_each(|commands| commands.ticket().settle(Some(number)));
        Ok(self.commands[0].ticket())
    }
}

impl Drop for Handover {
    fn drop(&mut self) {
        self.gpu.0.queue.lock().take_back();
    }
}
