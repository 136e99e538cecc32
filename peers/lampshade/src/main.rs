//! Times Lampshade's sorts by the GPU's clock. `docs/peers.md` gives the method.

mod gpu;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, bail};
use bench_shared::numbers::{checksum, key};
use bench_shared::{Case, Row, Trial, timing};
use clap::Parser;
use lampshade::{KeyValueSoaSorter, KeyValueSorter, Sorter};
use wgpu::{Buffer, CommandEncoder};

use crate::gpu::Gpu;

type Step = Box<dyn FnMut(&mut CommandEncoder) -> Result<(), lampshade::Error>>;

struct Sort {
    /// Restores the input, outside the timing.
    unsort: Step,
    record: Step,
    /// The sorted keys, or for pairs the values: the last of every `stride` words.
    result: Buffer,
    stride: usize,
}

fn main() -> Result<ExitCode> {
    let (trial, gpu) = (Trial::parse(), Gpu::new()?);
    Ok(trial.run(|case| measure(&gpu, case, &trial.settings)))
}

fn measure(gpu: &Gpu, case: &Case, settings: &str) -> Result<Row> {
    let len = case.count.try_into()?;
    let Sort { mut unsort, mut record, result, stride } = match (case.scene.as_str(), settings) {
        ("sort-keys", "default") => keys(gpu, len),
        ("sort-pairs", "default") => pairs(gpu, len)?,
        ("sort-pairs", "interleaved") => interleaved_pairs(gpu, len),
        _ => bail!("there is no such scene with the settings {settings}"),
    };
    let mut first = None;
    let row = timing::rounds(1, || -> Result<_> {
        gpu.time(&mut unsort)?;
        let (start, sample) = (Instant::now(), gpu.time(&mut record)?);
        first.get_or_insert(start.elapsed());
        Ok(sample)
    })?;
    let (device, name) = (&gpu.context.device, &gpu.context.adapter_info.name);
    let mut row = Row {
        device: name.clone(),
        first_frame_ms: timing::milliseconds(first.unwrap_or_default()),
        gpu_bytes: device.generate_allocator_report().map(|it| it.total_allocated_bytes),
        ..row
    };
    let sum = checksum(case.count, |range| -> Result<_> {
        let words = gpu.read(&result, range.start * stride..range.end * stride)?;
        Ok(words.chunks(stride).map(|element| element[stride - 1]).collect())
    })?;
    row.note("checksum", sum);
    Ok(row)
}

fn keys(gpu: &Gpu, len: u32) -> Sort {
    let mut sorter = Sorter::from_context(&gpu.context);
    let input = gpu.buffer_of((0..len as usize).map(key));
    let output = gpu.buffer_like(&input);
    Sort {
        result: output.clone(),
        stride: 1,
        unsort: Box::new(|_| Ok(())),
        record: Box::new(move |encoder| sorter.record_sort(encoder, &input, &output, len)),
    }
}

/// Keys and values in a buffer each, sorted in place.
fn pairs(gpu: &Gpu, len: u32) -> Result<Sort> {
    let mut sorter = KeyValueSoaSorter::from_context(&gpu.context);
    let inputs = [gpu.buffer_of((0..len as usize).map(key)), gpu.buffer_of(0..len)];
    let outputs = inputs.each_ref().map(|input| gpu.buffer_like(input));
    let [keys, values] = outputs.clone();
    sorter.prepare_sort(&keys, &values, len)?;
    Ok(Sort {
        result: values.clone(),
        stride: 1,
        unsort: Box::new(move |encoder| {
            for (input, output) in inputs.iter().zip(&outputs) {
                encoder.copy_buffer_to_buffer(input, 0, output, 0, None);
            }
            Ok(())
        }),
        record: Box::new(move |encoder| sorter.record_reserved_sort(encoder, &keys, &values, len)),
    })
}

/// Each value right after its key.
fn interleaved_pairs(gpu: &Gpu, len: u32) -> Sort {
    let mut sorter = KeyValueSorter::from_context(&gpu.context);
    let input = gpu.buffer_of((0..len).flat_map(|index| [key(index as usize), index]));
    let output = gpu.buffer_like(&input);
    Sort {
        result: output.clone(),
        stride: 2,
        unsort: Box::new(|_| Ok(())),
        record: Box::new(move |encoder| sorter.record_sort(encoder, &input, &output, len)),
    }
}
