use massdraw_device::Commands;
use massdraw_memory::Buffer;

use super::operands::Operand;
use super::programs::program;
use super::tiles::Groups;
use super::{Count, Error, Number, Primitives, Result};

/// Bins of equal width: a value falls in bin `(value - start) / width`, rounded down.
///
/// Integers are binned exactly. A float within rounding of an edge may fall on either side.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bins<T> {
    /// The least value in the first bin.
    pub start: T,
    /// The width of each bin, which must be positive.
    pub width: T,
}

impl Primitives {
    /// Sets each element of `output` to the number of values in that bin. NaNs, and values outside
    /// all the bins, are not counted.
    pub fn histogram<T: Number>(
        &mut self,
        commands: &mut Commands,
        bins: Bins<T>,
        input: &Buffer<T>,
        output: &Buffer<u32>,
        count: Count,
    ) -> Result<()> {
        if !(bins.start.is_finite() && bins.width.is_finite() && bins.width > T::zeroed()) {
            return Err(Error::BadBins);
        }
        let operands =
            [Operand::read("input", input), Operand::written("output", output).of_any_length()];
        let extent = self.check(commands, count, &operands)?;
        let groups =
            Groups::at_least(self.looping_groups(extent.capacity, self.tuning.stream_items));
        let constants = [("ITEMS", self.tuning.stream_items), ("NUMBER", T::KIND)];
        output.fill(commands, 0)?;
        self.programs
            .call(program!("histogram"), &constants, extent)?
            .bind("source", input)?
            .bind("bins", output)?
            .set("bin_count", output.len() as u32)?
            .set("start", bins.start.bits())?
            .set("width", bins.width.bits())?
            .dispatch(commands, &groups)
    }
}
