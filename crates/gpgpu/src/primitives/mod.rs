//! Reduce, scan, compact, histogram, sort and a neighbour grid, on typed buffers, with counts from
//! the CPU or the GPU.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # use massdraw_memory::{Buffer, Gpu};
//! use gpgpu::primitives::{Count, Primitives};
//!
//! let gpu = Gpu::new()?;
//! let mut primitives = Primitives::new(&gpu)?;
//! let depths = Buffer::from_slice(&gpu, &[2.5f32, -1.0, 0.5])?;
//! let ids = Buffer::from_slice(&gpu, &[0u32, 1, 2])?;
//!
//! let mut commands = gpu.commands()?;
//! primitives.sort_pairs(&mut commands, &depths, &ids, Count::All)?;
//! commands.submit()?;
//! assert_eq!(ids.read()?, [1, 2, 0]);
//! # Ok(()) }
//! ```

mod compact;
mod error;
mod grid;
mod histogram;
mod number;
mod operands;
mod programs;
mod reduce;
mod scan;
mod scratch;
mod sort;
mod tiles;
mod tuning;

use massdraw_device::{Gpu, vk};

pub use self::error::{Error, Result};
pub use self::grid::{NeighbourGrid, PositionAt};
pub use self::histogram::Bins;
pub use self::number::Number;
pub use self::operands::Count;
use self::programs::Programs;
pub use self::reduce::Reduction;
use self::scratch::Scratch;
use self::tuning::Tuning;

/// Records parallel primitives, and keeps the pipelines and scratch memory that they need.
///
/// Both are made on first use, and scratch only grows, so keep one of these from frame to frame.
///
/// Every buffer may be a slice that starts on any multiple of 4 bytes, and must be under 4 GiB.
/// What a call writes must not overlap anything else that it is given. Elements past the
/// [`Count`] are left as they are.
pub struct Primitives {
    gpu: Gpu,
    tuning: Tuning,
    programs: Programs,
    /// Indirect arguments and look-back states.
    control: Scratch,
    /// A reduction's counter, which it leaves at zero.
    finished_groups: Scratch,
    /// A sort's counts, a compaction's marks, or a reduction's partial results.
    table: Scratch,
    /// The other side of a sort's keys, or a compaction's indices.
    spare_keys: Scratch,
    spare_values: Scratch,
    stalls: bool,
}

impl Primitives {
    /// Primitives for `gpu`, which must have the usual subgroup operations.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        use vk::SubgroupFeatureFlags as Operations;
        let has = |operations| gpu.limits().subgroup_operations.contains(operations);
        gpu.require(&[
            (has(Operations::ARITHMETIC), "subgroup arithmetic"),
            (has(Operations::BALLOT), "subgroup ballots"),
            (has(Operations::SHUFFLE), "subgroup shuffles"),
        ])?;
        Ok(Self {
            gpu: gpu.clone(),
            tuning: Tuning::of(gpu.adapter()),
            programs: Programs::new(gpu)?,
            control: Scratch::default(),
            finished_groups: Scratch::default(),
            table: Scratch::default(),
            spare_keys: Scratch::default(),
            spare_values: Scratch::default(),
            stalls: false,
        })
    }

    /// For tests: from now on, most groups of a scan seem to the others never to
    /// advance, as Vulkan allows. Results stay right, and come much later.
    pub fn inject_stalls(&mut self) {
        self.stalls = true;
    }
}
