//! A wgpu device on Vulkan, and the steps that the scenes share.

use anyhow::{Result, ensure};
use wgpu::{Buffer, BufferUsages};

pub struct Gpu {
    pub name: String,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        }))?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: wgpu::Features::IMMEDIATES,
                required_limits: adapter.limits(),
                ..Default::default()
            }))?;
        Ok(Self { name: adapter.get_info().name, device, queue })
    }

    pub fn storage_buffer(&self, bytes: usize) -> Result<Buffer> {
        self.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    pub fn staging_buffer(&self, bytes: usize) -> Result<Buffer> {
        self.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    fn buffer(&self, bytes: usize, usage: BufferUsages) -> Result<Buffer> {
        let (size, most) = (bytes as u64, self.device.limits().max_buffer_size);
        ensure!(
            size % 4 == 0 && (4..=most).contains(&size),
            "a size must be 4, 8, ... {most} bytes"
        );
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        Ok(self.device.create_buffer(&descriptor))
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn wait(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Waits for the GPU, and copies a staging buffer into `bytes`.
    pub fn read(&self, staging: &Buffer, bytes: &mut [u8]) -> Result<()> {
        staging.map_async(wgpu::MapMode::Read, .., |result| result.expect("the buffer maps"));
        self.wait()?;
        bytes.copy_from_slice(&staging.get_mapped_range(..)?);
        staging.unmap();
        Ok(())
    }
}
