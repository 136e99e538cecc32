//! Lampshade's device, with buffers of words and a clock.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bench_shared::timing::Sample;
use lampshade::Context;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages, CommandEncoder};

const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST);

pub struct Gpu {
    pub context: Context,
    timestamps: wgpu::QuerySet,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let context = pollster::block_on(Context::init())?;
        let features = context.device.features();
        ensure!(features.contains(wgpu::Features::TIMESTAMP_QUERY), "the GPU has no timestamps");
        let pair =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        Ok(Self { timestamps: context.device.create_query_set(&pair), context })
    }

    pub fn buffer_of(&self, words: impl Iterator<Item = u32>) -> Buffer {
        let words: Vec<_> = words.collect();
        let contents = bytemuck::cast_slice(&words);
        (self.context.device).create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents,
            usage: STORAGE,
        })
    }

    pub fn buffer_like(&self, other: &Buffer) -> Buffer {
        self.buffer(other.size(), STORAGE)
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.context.device.create_buffer(&descriptor)
    }

    /// Runs what `record` records, between two timestamps.
    pub fn time(
        &self,
        record: impl FnOnce(&mut CommandEncoder) -> Result<(), lampshade::Error>,
    ) -> Result<Sample> {
        let Context { device, queue, adapter_info } = &self.context;
        let ticks = self.buffer(16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let (start, mut encoder) =
            (Instant::now(), device.create_command_encoder(&Default::default()));
        self.stamp(&mut encoder, 0);
        record(&mut encoder)?;
        self.stamp(&mut encoder, 1);
        encoder.resolve_query_set(&self.timestamps, 0..2, &ticks, 0);
        queue.submit([encoder.finish()]);
        let cpu = start.elapsed();

        let [before, after]: [u64; 2] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&self.read(&ticks, 0..4)?));
        let nanoseconds =
            after.wrapping_sub(before) as f64 * f64::from(queue.get_timestamp_period());
        // lavapipe's timestamps leave out most compute work.
        let is_software = adapter_info.device_type == wgpu::DeviceType::Cpu;
        let whole =
            if is_software { start.elapsed() } else { Duration::from_nanos(nanoseconds as u64) };
        Ok(Sample { whole, cpu })
    }

    fn stamp(&self, encoder: &mut CommandEncoder, index: u32) {
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.timestamps,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
    }

    pub fn read(&self, buffer: &Buffer, words: Range<usize>) -> Result<Vec<u32>> {
        let Context { device, queue, .. } = &self.context;
        let size = 4 * words.len() as u64;
        let staging = self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 4 * words.start as u64, &staging, 0, size);
        queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., |result| result.expect("the buffer maps"));
        device.poll(wgpu::PollType::wait_indefinitely())?;
        let bytes = staging.get_mapped_range(..)?;
        Ok(bytemuck::cast_slice(&bytes).to_vec())
    }
}
