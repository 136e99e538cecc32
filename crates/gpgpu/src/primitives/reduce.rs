use massdraw_device::Commands;
use massdraw_memory::Buffer;

use super::operands::Operand;
use super::programs::program;
use super::tiles::Groups;
use super::{Count, Number, Primitives, Result};

/// How [`Primitives::reduce`] makes one number of many.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    /// The sum, which is 0 of nothing. Integers wrap, and floats round the same way in each run.
    Sum = 0,
    /// The least, passing over NaNs. Of nothing it is the type's maximum, or infinity.
    Min = 1,
    /// The greatest, passing over NaNs. Of nothing it is the type's minimum, or minus infinity.
    Max = 2,
}

impl Primitives {
    /// Sets the one element of `result` to the reduction of `input`.
    pub fn reduce<T: Number>(
        &mut self,
        commands: &mut Commands,
        reduction: Reduction,
        input: &Buffer<T>,
        result: &Buffer<T>,
        count: Count,
    ) -> Result<()> {
        let operands = [Operand::read("input", input), Operand::written("result", result).single()];
        let extent = self.check(commands, count, &operands)?;
        let groups = self.looping_groups(extent.capacity, self.tuning.stream_items);
        let identity = match reduction {
            Reduction::Sum => T::zeroed(),
            Reduction::Min => T::HIGHEST,
            Reduction::Max => T::LOWEST,
        };
        let constants = [
            ("ITEMS", self.tuning.stream_items),
            ("NUMBER", T::KIND),
            ("ADD_FLOATS", T::IS_FLOAT),
            ("REDUCTION", reduction as u32),
        ];
        self.programs
            .call(program!("reduce"), &constants, extent)?
            .bind("source", input)?
            .bind("target", result)?
            .bind("partial", self.table.take(&self.gpu, groups)?)?
            .bind("finished", self.finished_groups.take(&self.gpu, 1)?)?
            .set("identity", identity.bits())?
            .dispatch(commands, &Groups::at_least(groups))
    }
}
