use std::any::Any;
use std::sync::Arc;

use ash::vk;

use crate::{Device, Result};

/// State that a layer keeps with a [`Recording`] and reuses with it, such as staging memory.
pub trait Scratch: Any + Send {
    /// Called once the GPU has finished with the recording.
    fn reset(&mut self);
}

/// A Vulkan command buffer being recorded, and all that must live until it has run.
///
/// The layers above record into this. Programs use [`Commands`](crate::Commands).
pub struct Recording {
    device: Device,
    pool: vk::CommandPool,
    buffer: vk::CommandBuffer,
    kept: Vec<Arc<dyn Any + Send + Sync>>,
    scratch: Vec<Box<dyn Scratch>>,
    barriers: u64,
}

impl Recording {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.queue_family());
        // SAFETY: the family is that of the device's queue.
        let pool = device.check(unsafe { device.raw().create_command_pool(&info, None) })?;
        let mut recording = Self {
            device: device.clone(),
            pool,
            buffer: vk::CommandBuffer::null(),
            kept: Vec::new(),
            scratch: Vec::new(),
            barriers: 0,
        };
        let info =
            vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        // SAFETY: the pool is ours alone.
        recording.buffer =
            device.check(unsafe { device.raw().allocate_command_buffers(&info) })?[0];
        Ok(recording)
    }

    /// The device that this records for.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The command buffer, which is in the recording state. The layers above skip a bind that
    /// repeats their last, so use commands of their own for raw work that binds pipelines.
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
        self.barrier_before(
            vk::PipelineStageFlags2::ALL_COMMANDS,
            vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE,
        );
    }

    /// Like [`barrier`](Self::barrier), but only for kernels, and not for their indirect arguments.
    pub(crate) fn kernel_barrier(&mut self) {
        use vk::AccessFlags2 as Access;
        self.barriers += 1;
        self.barrier_before(
            vk::PipelineStageFlags2::COMPUTE_SHADER,
            Access::UNIFORM_READ | Access::SHADER_READ | Access::SHADER_WRITE,
        );
    }

    /// Makes everything so far visible to the CPU, once it has waited for the submit.
    pub fn host_barrier(&mut self) {
        self.barrier_before(vk::PipelineStageFlags2::HOST, vk::AccessFlags2::HOST_READ);
    }

    /// The number of barriers so far. While it stays the same, recorded commands may overlap.
    pub fn barriers(&self) -> u64 {
        self.barriers
    }

    fn barrier_before(&mut self, stage: vk::PipelineStageFlags2, access: vk::AccessFlags2) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(stage)
            .dst_access_mask(access)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        // SAFETY: the buffer is recording, and a render pass borrows the recording while it lasts.
        unsafe { self.device.raw().cmd_pipeline_barrier2(self.buffer, &info) };
    }

    pub(crate) fn begin(&mut self) -> Result<()> {
        let raw = self.device.raw();
        let info = vk::CommandBufferBeginInfo::default()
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

impl Drop for Recording {
    fn drop(&mut self) {
        // SAFETY: the queue holds each submitted recording until it has finished.
        unsafe { self.device.raw().destroy_command_pool(self.pool, None) };
    }
}
