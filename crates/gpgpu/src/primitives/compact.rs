use bytemuck::Pod;
use massdraw_device::Commands;
use massdraw_memory::Buffer;

use super::operands::{Extent, Operand};
use super::programs::program;
use super::tuning::THREADS;
use super::{Count, Primitives, Result};

/// About how many words one group gathers.
const GATHERED_BY_A_GROUP: u32 = 8 * THREADS;

impl Primitives {
    /// Copies the elements whose flags are not zero to the start of `output`, in order, and sets
    /// the one element of `kept` to their number. The size of `T` must be a multiple of 4.
    pub fn compact<T: Pod>(
        &mut self,
        commands: &mut Commands,
        input: &Buffer<T>,
        flags: &Buffer<u32>,
        output: &Buffer<T>,
        kept: &Buffer<u32>,
        count: Count,
    ) -> Result<()> {
        let operands = [
            Operand::read("input", input),
            Operand::read("flags", flags),
            Operand::written("output", output),
            Operand::written("kept", kept).single(),
        ];
        let extent = self.check(commands, count, &operands)?;
        let words = size_of::<T>() as u32 / 4;
        if words == 1 {
            return self.pack(commands, Some(&input.cast()?), flags, &output.cast()?, kept, extent);
        }

        let indices = self.spare_keys.take(&self.gpu, extent.capacity)?;
        self.pack(commands, None, flags, &indices, kept, extent)?;
        let extent = Extent { count: Count::Gpu(kept), ..extent };
        let tile_size = GATHERED_BY_A_GROUP.div_ceil(words);
        let groups = self.groups_for(commands, extent, tile_size)?;
        self.programs
            .call(program!("gather"), &[("WORDS", words)], extent)?
            .bind("indices", &indices)?
            .bind("source", input)?
            .bind("target", output)?
            .set("tile_size", tile_size)?
            .dispatch(commands, &groups)
    }

    /// Writes the indices of the flags that are not zero to the start of `output`, in order, and
    /// sets the one element of `kept` to their number.
    pub fn compact_indices(
        &mut self,
        commands: &mut Commands,
        flags: &Buffer<u32>,
        output: &Buffer<u32>,
        kept: &Buffer<u32>,
        count: Count,
    ) -> Result<()> {
        let operands = [
            Operand::read("flags", flags),
            Operand::written("output", output),
            Operand::written("kept", kept).single(),
        ];
        let extent = self.check(commands, count, &operands)?;
        self.pack(commands, None, flags, output, kept, extent)
    }

    /// Packs the words of `source`, or without one their indices.
    fn pack(
        &mut self,
        commands: &mut Commands,
        source: Option<&Buffer<u32>>,
        flags: &Buffer<u32>,
        target: &Buffer<u32>,
        kept: &Buffer<u32>,
        extent: Extent,
    ) -> Result<()> {
        let items = self.tuning.scan_items;
        let constants =
            [("ITEMS", items), ("INDICES", source.is_none().into()), ("STALL", self.stalls.into())];
        let mut call = self.programs.call(program!("compact"), &constants, extent)?;
        call.bind("flags", flags)?.bind("target", target)?.bind("kept", kept)?;
        if let Some(source) = source {
            call.bind("source", source)?;
        }
        self.dispatch_look_back(commands, &mut call, extent, THREADS * items)
    }
}
