//! Times wgpu on small dispatches and on transfers. `docs/peers.md` says what each scene does.

mod gpu;
mod scenes;

use std::process::ExitCode;

use anyhow::Result;
use bench_shared::{Row, Trial, timing};
use clap::Parser;

use crate::gpu::Gpu;

fn main() -> Result<ExitCode> {
    let (trial, gpu) = (Trial::parse(), Gpu::new()?);
    Ok(trial.run(|case| -> Result<Row> {
        // Frees what the last case dropped.
        gpu.wait()?;
        let mut round = scenes::build(&gpu, case)?;
        let row = timing::rounds(1, || timing::by_wall_clock(&mut round))?;
        let gpu_bytes = gpu.device.generate_allocator_report().map(|it| it.total_allocated_bytes);
        Ok(Row { device: gpu.name.clone(), gpu_bytes, ..row })
    }))
}
