//! Stands for another renderer, which lends its device and submits its own command buffers.
#![allow(unsafe_code, reason = "raw handles change hands")]

use std::sync::Arc;

use massdraw_device::{Commands, DeviceSetup, ForeignDevice, Gpu, Handover, Result, Ticket, vk};

use crate::common::{self, TestGpu, TestResult};

pub struct Host {
    pub gpu: TestGpu,
    pool: vk::CommandPool,
    /// Each guest holds it until the last of its objects is gone.
    owner: Arc<()>,
}

impl Host {
    pub fn new() -> TestResult<Self> {
        let gpu = common::full_gpu();
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.queue_family());
        // SAFETY: the family is the device's.
        let pool = unsafe { gpu.raw().create_command_pool(&info, None) }?;
        Ok(Self { gpu, pool, owner: Arc::default() })
    }

    /// A `Gpu` on the host's device, which must be dropped before the host.
    pub fn guest(&self) -> Result<Gpu> {
        self.guest_with(self.gpu.setup().clone())
    }

    /// `setup` is a part of the host's.
    pub fn guest_with(&self, setup: DeviceSetup) -> Result<Gpu> {
        let foreign = ForeignDevice {
            entry: self.gpu.raw_entry().clone(),
            instance: self.gpu.raw_instance().clone(),
            instance_extensions: self.gpu.instance_extensions().to_vec(),
            physical: self.gpu.raw_physical(),
            device: self.gpu.raw().clone(),
            setup,
            queue: self.gpu.with_queue(|queue| queue),
            queue_family: self.gpu.queue_family(),
            owner: self.owner.clone(),
        };
        // SAFETY: the handles are of one device, and each test uses its queue from one thread.
        unsafe { Gpu::adopt(foreign) }
    }

    /// Whether any object of a guest is still alive.
    pub fn has_guests(&self) -> bool {
        Arc::strong_count(&self.owner) > 1
    }

    /// Records `commands` into a new command buffer of the host's.
    pub fn record(&self, commands: Commands) -> Result<(vk::CommandBuffer, Handover)> {
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.pool)
            .command_buffer_count(1);
        // SAFETY: the buffer is a new primary one, which only `submit` runs.
        unsafe {
            let buffer = self.gpu.raw().allocate_command_buffers(&info)?[0];
            self.gpu.raw().begin_command_buffer(buffer, &Default::default())?;
            Ok((buffer, commands.record_into(buffer)?))
        }
    }

    pub fn submit(&self, (buffer, handover): (vk::CommandBuffer, Handover)) -> Result<Ticket> {
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(buffer)];
        // SAFETY: the buffer is recording, and is submitted once with the signal.
        unsafe {
            self.gpu.raw().end_command_buffer(buffer)?;
            handover.submit(|queue, signal| {
                let signals = [signal];
                let info = vk::SubmitInfo2::default()
                    .command_buffer_infos(&buffers)
                    .signal_semaphore_infos(&signals);
                self.gpu.raw().queue_submit2(queue, &[info], vk::Fence::null())
            })
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.gpu.wait_idle();
        // SAFETY: the queue is idle.
        unsafe { self.gpu.raw().destroy_command_pool(self.pool, None) };
        assert!(std::thread::panicking() || !self.has_guests(), "a guest's object has leaked");
    }
}
