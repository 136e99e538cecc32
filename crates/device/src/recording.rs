use std::any::Any;
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stage};

use crate::{Device, Result};

const EVERY_WRITE: (Stage, Access) = (Stage::ALL_COMMANDS, Access::MEMORY_WRITE);

/// State that a layer keeps with a [`Recording`] and reuses with it, such as staging memory.
pub trait Scratch: Any + Send {
    /// Called once the GPU has finished with the recording.
    fn reset(&mut self);
}

/// A Vulkan command buffer being recorded, and all that must live until it has run.
///
/// The layers above record into this. Programs use [`Commands`](crate::Commands).
pub struct Recording<Unsized: ?Sized = [()]> {
    device: Device,
    pool: vk::CommandPool,
    buffer: vk::CommandBuffer,
    level: Level,
    kept: Vec<Arc<dyn Any + Send + Sync>>,
    scratch: Vec<Box<dyn Scratch>>,
    barriers: u64,
    /// Rules out `mem::swap`, by which safe code could move work to another place or device.
    _unsized: Unsized,
}

pub(crate) type Level = vk::CommandBufferLevel;

impl Recording {
    pub(crate) fn new(device: &Device, level: Level) -> Result<Box<Self>> {
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.queue_family());
        // SAFETY: the family is that of the device's queue.
        let pool = device.create(|raw| unsafe { raw.create_command_pool(&info, None) })?;
        let mut recording: Box<Self> = Box::new(Recording {
            device: device.clone(),
            pool,
            buffer: vk::CommandBuffer::null(),
            level,
            kept: Vec::new(),
            scratch: Vec::new(),
            barriers: 0,
            _unsized: [],
        });
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(pool)
            .level(level)
            .command_buffer_count(1);
        // SAFETY: the pool is ours alone.
        recording.buffer = device.create(|raw| unsafe { raw.allocate_command_buffers(&info) })?[0];
        Ok(recording)
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    /// The device that this records for.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The command buffer, which is in the recording state.
    pub fn raw(&self) -> vk::CommandBuffer {
        self.buffer
    }

    /// Keeps `object` alive until the GPU has run this recording. It must not hold a `Gpu`.
    pub fn keep(&mut self, object: Arc<dyn Any + Send + Sync>) {
        self.kept.push(object);
    }

    /// This recording's one value of type `T`.
    pub fn scratch<T: Scratch + Default>(&mut self) -> &mut T {
        let found = self.scratch.iter().position(|held| (&**held as &dyn Any).is::<T>());
        let index = found.unwrap_or_else(|| {
            self.scratch.push(Box::new(T::default()));
            self.scratch.len() - 1
        });
        (&mut *self.scratch[index] as &mut dyn Any).downcast_mut().expect("found by its type")
    }

    /// Makes what is recorded next wait for, and see, everything before it on the queue.
    pub fn barrier(&mut self) {
        self.barriers += 1;
        self.barrier_between(
            EVERY_WRITE,
            (Stage::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE),
        );
    }

    /// Makes everything so far visible to the CPU, once it has waited for the submit.
    pub fn host_barrier(&mut self) {
        self.barrier_between(EVERY_WRITE, (Stage::HOST, Access::HOST_READ));
    }

    /// Like [`barrier`](Self::barrier), but only for direct dispatches, at half the GPU time on an
    /// H100. `after_kernel` says that the only work since the last barrier is a dispatch.
    pub fn kernel_barrier(&mut self, after_kernel: bool) {
        let earlier =
            if after_kernel { (Stage::COMPUTE_SHADER, Access::SHADER_WRITE) } else { EVERY_WRITE };
        let access = Access::UNIFORM_READ | Access::SHADER_READ | Access::SHADER_WRITE;
        self.barriers += 1;
        self.barrier_between(earlier, (Stage::COMPUTE_SHADER, access));
    }

    /// The number of barriers so far. While it stays the same, recorded commands may overlap.
    pub fn barriers(&self) -> u64 {
        self.barriers
    }

    fn barrier_between(&mut self, earlier: (Stage, Access), later: (Stage, Access)) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(earlier.0)
            .src_access_mask(earlier.1)
            .dst_stage_mask(later.0)
            .dst_access_mask(later.1)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        // SAFETY: the buffer is recording, and a render pass borrows the recording while it lasts.
        unsafe { self.device.raw().cmd_pipeline_barrier2(self.buffer, &info) };
    }

    pub(crate) fn begin(&mut self) -> Result<()> {
        let raw = self.device.raw();
        let nothing = vk::CommandBufferInheritanceInfo::default();
        let info = vk::CommandBufferBeginInfo::default()
            .inheritance_info(&nothing)
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the queue hands out only recordings that the GPU has finished with.
        self.device.check(unsafe {
            raw.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())
                .and_then(|()| raw.begin_command_buffer(self.buffer, &info))
        })
    }

    pub(crate) fn end(&mut self) -> Result<()> {
        // SAFETY: the buffer is recording.
        self.device.check(unsafe { self.device.raw().end_command_buffer(self.buffer) })
    }

    /// Lets go of what the finished work used.
    pub(crate) fn release(&mut self) {
        self.kept.clear();
        self.scratch.iter_mut().for_each(|scratch| scratch.reset());
        self.barriers = 0;
    }
}

impl<Unsized: ?Sized> Drop for Recording<Unsized> {
    fn drop(&mut self) {
        // SAFETY: the queue holds each submitted recording until it has finished.
        unsafe { self.device.raw().destroy_command_pool(self.pool, None) };
    }
}
