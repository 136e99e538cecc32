//! The parallel primitives on random `u32`s, timed by the GPU's clock.

use std::time::Instant;

use bench_shared::timing::{self, Sample};
use bench_shared::{Row, numbers, unit_point};
use bytemuck::Pod;
use massdraw::gpgpu::primitives::{Bins, Count, NeighbourGrid, PositionAt, Primitives, Reduction};
use massdraw::{Buffer, Commands, Gpu};
use massdraw_device::{AdapterKind, Timer};

use crate::Result;
use crate::catalogue::{Benchmark, Work};
use crate::trial::with_memory;

/// With the count on the GPU, buffers are at least this long, to show what spare room costs.
const LEAST_CAPACITY: usize = 1 << 24;
const STREAMS: &[usize] = &[1 << 20, 1 << 24, 1 << 28];
const SORTS: &[usize] = &[1 << 16, 1 << 20, 1 << 24, 1 << 26, 1 << 28];

pub const ALL: &[Benchmark] = &[
    entry("copy", STREAMS, Primitive::Copy),
    entry("reduce", STREAMS, Primitive::Reduce),
    entry("scan", STREAMS, Primitive::Scan),
    entry("compact", STREAMS, Primitive::Compact),
    entry("compact-indices", STREAMS, Primitive::CompactIndices),
    entry("histogram", STREAMS, Primitive::Histogram),
    entry("sort-keys", SORTS, Primitive::SortKeys),
    entry("sort-pairs", SORTS, Primitive::SortPairs),
    entry("grid", &[1 << 16, 1 << 20], Primitive::Grid),
];

const fn entry(name: &'static str, counts: &'static [usize], primitive: Primitive) -> Benchmark {
    Benchmark { name, counts, work: Work::Primitive(primitive) }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Primitive {
    /// The floor: what the memory allows.
    Copy,
    Reduce,
    Scan,
    Compact,
    CompactIndices,
    Histogram,
    SortKeys,
    SortPairs,
    Grid,
}

pub fn measure(gpu: &Gpu, primitive: Primitive, len: usize, count_on_gpu: bool) -> Result<Row> {
    let counter = Buffer::from_slice(gpu, &[u32::try_from(len)?])?;
    let (count, capacity) = if count_on_gpu {
        (Count::Gpu(&counter), len.max(LEAST_CAPACITY))
    } else {
        (Count::All, len)
    };
    let mut bench = Bench::new(gpu, primitive, capacity)?;
    let (mut timer, mut first) = (Timer::default(), None);
    let mut row = timing::rounds(1, || -> Result<_> {
        let mut commands = gpu.commands()?;
        bench.unsort(&mut commands)?;
        commands.submit()?.wait()?;

        let (start, mut commands) = (Instant::now(), gpu.commands()?);
        timer.start(&mut commands)?;
        bench.record(&mut commands, count)?;
        timer.lap(&mut commands, "work")?;
        let (ticket, cpu) = (commands.submit()?, start.elapsed());
        ticket.wait()?;
        first.get_or_insert(start.elapsed());
        // lavapipe's timestamps leave out most compute work.
        let is_software = gpu.adapter().kind == AdapterKind::Cpu;
        Ok(Sample {
            whole: if is_software { start.elapsed() } else { timer.latest()?[0].time },
            cpu,
        })
    })?;
    row.first_frame_ms = timing::milliseconds(first.unwrap_or_default());
    if let Some(result) = bench.result(len)? {
        row.note("checksum", numbers::checksum(result.len(), |range| result.slice(range)?.read())?);
    }
    with_memory(gpu, row)
}

/// A buffer that the primitive does not use is empty.
struct Bench {
    primitive: Primitive,
    primitives: Primitives,
    grid: NeighbourGrid,
    keys: Buffer<u32>,
    flags: Buffer<u32>,
    indices: Buffer<u32>,
    /// About one to a unit cube.
    points: Buffer<[f32; 3]>,
    output: Buffer<u32>,
    values: Buffer<u32>,
    kept: Buffer<u32>,
}

impl Bench {
    fn new(gpu: &Gpu, primitive: Primitive, len: usize) -> Result<Self> {
        use Primitive::*;
        let only_for = |users: &[Primitive]| if users.contains(&primitive) { len } else { 0 };
        let edge = (len as f32).cbrt();
        let output_len = match primitive {
            Grid => 0,
            Reduce => 1,
            Histogram => 256,
            _ => len,
        };
        Ok(Self {
            primitive,
            primitives: Primitives::new(gpu)?,
            grid: NeighbourGrid::new(gpu)?,
            keys: filled(gpu, len - only_for(&[CompactIndices, Grid]), numbers::key)?,
            flags: filled(gpu, only_for(&[Compact, CompactIndices]), numbers::flag)?,
            indices: filled(gpu, only_for(&[SortPairs]), |index| index as u32)?,
            points: filled(gpu, only_for(&[Grid]), |index| unit_point(index).map(|it| it * edge))?,
            output: Buffer::zeroed(gpu, output_len)?,
            values: Buffer::zeroed(gpu, only_for(&[SortPairs]))?,
            kept: Buffer::zeroed(gpu, 1)?,
        })
    }

    /// Sorts are in place, so each needs its input again.
    fn unsort(&self, commands: &mut Commands) -> Result {
        if matches!(self.primitive, Primitive::SortKeys | Primitive::SortPairs) {
            self.indices.copy_to(commands, &self.values)?;
            self.keys.copy_to(commands, &self.output)?;
        }
        Ok(())
    }

    fn record(&mut self, commands: &mut Commands, count: Count) -> Result {
        let Self { primitives, keys, flags, output, kept, .. } = self;
        Ok(match self.primitive {
            Primitive::Copy => return Ok(keys.copy_to(commands, output)?),
            Primitive::Reduce => primitives.reduce(commands, Reduction::Sum, keys, output, count),
            Primitive::Scan => primitives.exclusive_scan(commands, keys, output, count),
            Primitive::Compact => primitives.compact(commands, keys, flags, output, kept, count),
            Primitive::CompactIndices => {
                primitives.compact_indices(commands, flags, output, kept, count)
            }
            Primitive::Histogram => primitives.histogram(
                commands,
                Bins { start: 0, width: 1 << 24 },
                keys,
                output,
                count,
            ),
            Primitive::SortKeys => primitives.sort(commands, output, count),
            Primitive::SortPairs => primitives.sort_pairs(commands, output, &self.values, count),
            Primitive::Grid => {
                self.grid.build(commands, &self.points, PositionAt::Xyz(0), 1.0, count)
            }
        }?)
    }

    /// What the work on `len` elements gave, to be compared with what a peer's did.
    fn result(&self, len: usize) -> Result<Option<Buffer<u32>>> {
        Ok(Some(match self.primitive {
            Primitive::Grid => return Ok(None),
            Primitive::Reduce | Primitive::Histogram => self.output.clone(),
            Primitive::Compact | Primitive::CompactIndices => {
                self.output.slice(..self.kept.read()?[0] as usize)?
            }
            Primitive::SortPairs => self.values.slice(..len)?,
            Primitive::Copy | Primitive::Scan | Primitive::SortKeys => self.output.slice(..len)?,
        }))
    }
}

fn filled<T: Pod>(gpu: &Gpu, len: usize, make: impl Fn(usize) -> T) -> Result<Buffer<T>> {
    let buffer = Buffer::zeroed(gpu, len)?;
    buffer.write_with(|first, piece| {
        piece.iter_mut().enumerate().for_each(|(index, it)| *it = make(first + index));
    })?;
    Ok(buffer)
}
