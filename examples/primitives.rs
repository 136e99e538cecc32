//! Times the parallel primitives on random `u32`s, and prints a Markdown table of milliseconds.

use std::time::{Duration, Instant};

use clap::Parser;
use gpgpu::primitives::{self, Bins, Count, NeighbourGrid, PositionAt, Primitives, Reduction};
use massdraw_device::{AdapterKind, Commands, Gpu, Timer};
use massdraw_memory::Buffer;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Inputs are this many random numbers, repeated on the GPU.
const PATTERN: usize = 1 << 20;
/// The grid's points are random to begin with, and fit any device's bindings.
const MOST_POINTS: usize = 1 << 20;

#[derive(Parser)]
#[command(about = "Times the parallel primitives")]
struct Args {
    /// The numbers of elements, as powers of two
    #[arg(long, value_delimiter = ',', default_value = "10,16,20", value_parser = clap::value_parser!(u32).range(..30))]
    log2: Vec<u32>,
    /// Read each count on the GPU, with buffers of at least this power of two
    #[arg(long, value_parser = clap::value_parser!(u32).range(..30))]
    capacity_log2: Option<u32>,
    /// The runs of which the median is shown
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

struct Bench {
    primitives: Primitives,
    grid: NeighbourGrid,
    random: Buffer<u32>,
    /// Half are set.
    flags: Buffer<u32>,
    /// Holds a copy of `random` before each sort.
    output: Buffer<u32>,
    values: Buffer<u32>,
    result: Buffer<u32>,
    bins: Buffer<u32>,
    /// About one to a unit cube.
    points: Buffer<[f32; 3]>,
}

type Work = fn(&mut Bench, &mut Commands, Count) -> primitives::Result<()>;

const COLUMNS: [(&str, Work); 9] = [
    ("copy", |it, commands, _| Ok(it.random.copy_to(commands, &it.output)?)),
    ("reduce", |it, commands, count| {
        it.primitives.reduce(commands, Reduction::Sum, &it.random, &it.result, count)
    }),
    ("scan", |it, commands, count| {
        it.primitives.exclusive_scan(commands, &it.random, &it.output, count)
    }),
    ("compact indices", |it, commands, count| {
        it.primitives.compact_indices(commands, &it.flags, &it.output, &it.result, count)
    }),
    ("compact", |it, commands, count| {
        it.primitives.compact(commands, &it.random, &it.flags, &it.output, &it.result, count)
    }),
    ("histogram", |it, commands, count| {
        let bins = Bins { start: 0, width: 1 << 24 };
        it.primitives.histogram(commands, bins, &it.random, &it.bins, count)
    }),
    ("sort keys", |it, commands, count| it.primitives.sort(commands, &it.output, count)),
    ("sort pairs", |it, commands, count| {
        it.primitives.sort_pairs(commands, &it.output, &it.values, count)
    }),
    ("grid", |it, commands, count| {
        it.grid.build(commands, &it.points, PositionAt::Xyz(0), 1.0, count)
    }),
];

fn main() -> Result<()> {
    let (args, gpu) = (Args::parse(), Gpu::new()?);
    println!("{}\n", gpu.adapter().name);
    println!("| elements | {} |", COLUMNS.map(|(name, _)| name).join(" | "));
    println!("|---{}|", "|---".repeat(COLUMNS.len()));
    for &log2 in &args.log2 {
        let mut bench = Bench::new(&gpu, 1 << log2.max(args.capacity_log2.unwrap_or(0)))?;
        let counter = Buffer::from_slice(&gpu, &[1 << log2])?;
        let count = args.capacity_log2.map_or(Count::All, |_| Count::Gpu(&counter));
        print!("| 2^{log2} |");
        for (name, work) in COLUMNS {
            if name == "grid" && 1 << log2 > MOST_POINTS {
                print!(" |");
                continue;
            }
            // One more, since the first makes pipelines and scratch memory.
            let runs = (0..=args.runs).map(|_| bench.time(&gpu, name, work, count));
            let mut times = runs.collect::<Result<Vec<_>>>()?.split_off(1);
            times.sort();
            print!(" {:.3} |", times[times.len() / 2].as_secs_f64() * 1e3);
        }
        println!();
    }
    Ok(())
}

impl Bench {
    fn new(gpu: &Gpu, len: usize) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(1);
        let point_count = len.min(MOST_POINTS);
        let edge = (point_count as f32).cbrt();
        let points: Vec<_> = (0..point_count).map(|_| [(); 3].map(|()| rng.f32() * edge)).collect();
        let mut bench = Self {
            primitives: Primitives::new(gpu)?,
            grid: NeighbourGrid::new(gpu)?,
            random: Buffer::zeroed(gpu, len)?,
            flags: repeated(gpu, len, || rng.u32(..2))?,
            output: Buffer::zeroed(gpu, len)?,
            values: repeated(gpu, len, || rng.u32(..))?,
            result: Buffer::zeroed(gpu, 1)?,
            bins: Buffer::zeroed(gpu, 256)?,
            points: Buffer::from_slice(gpu, &points)?,
        };
        // Running sums of the pattern do not repeat, so the sort meets few equal keys.
        let mut commands = gpu.commands()?;
        bench.primitives.inclusive_scan(&mut commands, &bench.values, &bench.random, Count::All)?;
        commands.submit()?;
        Ok(bench)
    }

    fn time(
        &mut self,
        gpu: &Gpu,
        name: &'static str,
        work: Work,
        count: Count,
    ) -> Result<Duration> {
        let mut commands = gpu.commands()?;
        if name.starts_with("sort") {
            self.random.copy_to(&mut commands, &self.output)?;
        }
        commands.submit()?.wait()?;

        let (mut timer, mut commands) = (Timer::default(), gpu.commands()?);
        timer.start(&mut commands)?;
        work(self, &mut commands, count)?;
        timer.lap(&mut commands, name)?;
        let start = Instant::now();
        commands.submit()?.wait()?;
        // lavapipe's timestamps leave out most compute work.
        let is_software = gpu.adapter().kind == AdapterKind::Cpu;
        Ok(if is_software { start.elapsed() } else { timer.latest()?[0].time })
    }
}

/// `len` is a power of two.
fn repeated(gpu: &Gpu, len: usize, make: impl FnMut() -> u32) -> Result<Buffer<u32>> {
    let pattern: Vec<_> = std::iter::repeat_with(make).take(len.min(PATTERN)).collect();
    let (buffer, mut commands) = (Buffer::zeroed(gpu, len)?, gpu.commands()?);
    let pattern = Buffer::from_slice(gpu, &pattern)?;
    for start in (0..len).step_by(pattern.len()) {
        pattern.copy_to(&mut commands, &buffer.slice(start..start + pattern.len())?)?;
    }
    commands.submit()?;
    Ok(buffer)
}
