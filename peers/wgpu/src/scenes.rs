//! The work that is timed. Pipelines, bind groups and buffers are made once, outside the timing.

use std::time::Instant;

use anyhow::{Result, bail, ensure};
use bench_shared::Case;

use crate::gpu::Gpu;

/// Does the work once, to the end, and returns when it was submitted.
pub type Round<'a> = Box<dyn FnMut() -> Result<Instant> + 'a>;

pub fn build<'a>(gpu: &'a Gpu, case: &Case) -> Result<Round<'a>> {
    match case.scene.as_str() {
        "dispatches" => dispatches(gpu, case.count),
        "upload" => upload(gpu, case.count),
        "readback" => readback(gpu, case.count),
        _ => bail!("there is no such scene"),
    }
}

/// Dispatch i adds i + 1 to each of 64 numbers, which are then read back.
fn dispatches(gpu: &Gpu, count: usize) -> Result<Round<'_>> {
    let mut bytes = [0; 64 * 4];
    let (values, staging) = (gpu.storage_buffer(bytes.len())?, gpu.staging_buffer(bytes.len())?);
    let (pipeline, bindings) = add_kernel(gpu, &values);
    let (added, mut expected) = ((count * (count + 1) / 2) as u32, 0u32);
    Ok(Box::new(move || {
        let mut encoder = gpu.encoder();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        for amount in 1..=count as u32 {
            pass.set_immediates(0, &amount.to_ne_bytes());
            pass.dispatch_workgroups(1, 1, 1);
        }
        drop(pass);
        encoder.copy_buffer_to_buffer(&values, 0, &staging, 0, None);
        gpu.queue.submit([encoder.finish()]);
        let submitted = Instant::now();
        gpu.read(&staging, &mut bytes)?;
        expected = expected.wrapping_add(added);
        ensure!(bytes.chunks(4).all(|it| it == expected.to_ne_bytes()), "the sums are wrong");
        Ok(submitted)
    }))
}

fn add_kernel(gpu: &Gpu, values: &wgpu::Buffer) -> (wgpu::ComputePipeline, wgpu::BindGroup) {
    // A layout that wgpu derives has no room for immediates.
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: false },
        has_dynamic_offset: false,
        min_binding_size: wgpu::BufferSize::new(values.size()),
    };
    let visibility = wgpu::ShaderStages::COMPUTE;
    let group = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }],
    });
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &[Some(&group)],
        immediate_size: 4,
    });
    let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&layout),
        module: &gpu.device.create_shader_module(wgpu::include_wgsl!("add.wgsl")),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &group,
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: values.as_entire_binding() }],
    });
    (pipeline, bindings)
}

/// From a slice into a storage buffer.
fn upload(gpu: &Gpu, size: usize) -> Result<Round<'_>> {
    let (buffer, bytes) = (gpu.storage_buffer(size)?, vec![7; size]);
    Ok(Box::new(move || {
        gpu.queue.write_buffer(&buffer, 0, &bytes);
        gpu.queue.submit([]);
        let submitted = Instant::now();
        gpu.wait()?;
        Ok(submitted)
    }))
}

/// From a storage buffer into a slice.
fn readback(gpu: &Gpu, size: usize) -> Result<Round<'_>> {
    let (buffer, staging) = (gpu.storage_buffer(size)?, gpu.staging_buffer(size)?);
    let mut bytes = vec![7; size];
    gpu.queue.write_buffer(&buffer, 0, &bytes);
    Ok(Box::new(move || {
        bytes[size - 1] = 0;
        let mut encoder = gpu.encoder();
        encoder.copy_buffer_to_buffer(&buffer, 0, &staging, 0, None);
        gpu.queue.submit([encoder.finish()]);
        let submitted = Instant::now();
        gpu.read(&staging, &mut bytes)?;
        ensure!(bytes[size - 1] == 7, "the last byte did not arrive");
        Ok(submitted)
    }))
}
