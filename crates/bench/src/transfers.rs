//! Small dispatches, uploads and readbacks, each timed from the first call to the result.

use std::time::Instant;

use massdraw::gpgpu::ComputeShader;
use massdraw::{Buffer, Gpu};

use crate::Result;
use crate::catalogue::{Benchmark, Round, Work};

const BYTES: &[usize] = &[4 << 10, 64 << 10, 1 << 20, 16 << 20, 256 << 20, 1 << 30];

pub const ALL: &[Benchmark] = &[
    Benchmark { name: "dispatches", counts: &[1, 10_000], work: Work::Rounds(dispatches) },
    Benchmark { name: "upload", counts: BYTES, work: Work::Rounds(upload) },
    Benchmark { name: "readback", counts: BYTES, work: Work::Rounds(readback) },
];

/// Dispatch i adds i + 1 to each of 64 numbers, which are then read back.
fn dispatches(gpu: &Gpu, count: usize) -> Result<Round> {
    const TEXT: &str = "#version 460
        layout(local_size_x = 64) in;
        layout(push_constant) uniform Push { uint amount; };
        buffer Values { uint values[]; };
        void main() { values[gl_LocalInvocationID.x] += amount; }";
    let (gpu, values) = (gpu.clone(), Buffer::<u32>::zeroed(gpu, 64)?);
    let mut kernel = ComputeShader::from_source(&gpu, "add.comp", TEXT)?.kernel("main")?;
    kernel.set_buffer("Values", &values)?;
    let mut expected = 0u32;
    Ok(Box::new(move || {
        let mut commands = gpu.commands()?;
        for amount in 1..=count as u32 {
            kernel.set("amount", amount)?.dispatch_groups(&mut commands, 1u32)?;
        }
        let sums = values.read_later(&mut commands)?;
        commands.submit()?;
        let submitted = Instant::now();
        expected = expected.wrapping_add((count * (count + 1) / 2) as u32);
        if sums.wait()? == [expected; 64] {
            Ok(submitted)
        } else {
            Err("the sums are wrong".into())
        }
    }))
}

fn upload(gpu: &Gpu, bytes: usize) -> Result<Round> {
    let (buffer, data) = (Buffer::zeroed(gpu, bytes)?, vec![7u8; bytes]);
    Ok(Box::new(move || {
        buffer.write(0, &data)?;
        let submitted = Instant::now();
        buffer.gpu().finish()?;
        Ok(submitted)
    }))
}

fn readback(gpu: &Gpu, bytes: usize) -> Result<Round> {
    let (buffer, mut data) = (Buffer::from_slice(gpu, &vec![7u8; bytes])?, vec![0; bytes]);
    Ok(Box::new(move || {
        buffer.read_into(&mut data)?;
        Ok(Instant::now())
    }))
}
