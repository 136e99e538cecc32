use bytemuck::Pod;
use massdraw_device::Commands;
use massdraw_memory::Buffer;

use super::operands::{Extent, Operand};
use super::programs::program;
use super::tiles::Groups;
use super::tuning::THREADS;
use super::{Count, Primitives, Result};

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
        let items = self.tuning.stream_items;
        let groups = Groups::at_least(self.looping_groups(extent.capacity * words, items));
        self.programs
            .call(program!("compact/gather"), &[("ITEMS", items), ("WORDS", words)], extent)?
            .bind("indices", &indices)?
            .bind("source", input)?
            .bind("target", output)?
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
        let items = self.tuning.compact_items;
        let groups = self.looping_groups(extent.capacity, items);
        let mark_words = extent.capacity.div_ceil(THREADS * items) * THREADS;
        let marks = self.table.take(&self.gpu, groups + mark_words)?;
        let constants = [
            ("ITEMS", items),
            ("BALLOT_WORDS", self.tuning.ballot_words),
            ("INDICES", source.is_none().into()),
            ("ALONE", (groups == 1).into()),
        ];
        if groups > 1 {
            let mut mark = self.programs.call(program!("compact/mark"), &constants[..1], extent)?;
            mark.bind("flags", flags)?.bind("marks", &marks)?;
            mark.dispatch(commands, &Groups::at_least(groups))?;
        }
        let mut pack = self.programs.call(program!("compact/pack"), &constants, extent)?;
        pack.bind("flags", flags)?.bind("marks", &marks)?;
        pack.bind("target", target)?.bind("kept", kept)?;
        if let Some(source) = source {
            pack.bind("source", source)?;
        }
        pack.dispatch(commands, &Groups::at_least(groups))
    }
}
