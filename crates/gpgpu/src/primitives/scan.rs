use massdraw_device::Commands;
use massdraw_memory::Buffer;

use super::operands::Operand;
use super::programs::program;
use super::tuning::THREADS;
use super::{Count, Number, Primitives, Result};

enum Scan<'a, T> {
    Inclusive,
    Exclusive { total: Option<&'a Buffer<T>> },
}

/// Running sums. Integers wrap. Floats are added in an order that depends on timing, so their
/// rounding may differ from run to run.
impl Primitives {
    /// Sets `output[i]` to the sum of `input[..=i]`.
    pub fn inclusive_scan<T: Number>(
        &mut self,
        commands: &mut Commands,
        input: &Buffer<T>,
        output: &Buffer<T>,
        count: Count,
    ) -> Result<()> {
        self.scan(commands, Scan::Inclusive, input, output, count)
    }

    /// Sets `output[i]` to the sum of `input[..i]`.
    pub fn exclusive_scan<T: Number>(
        &mut self,
        commands: &mut Commands,
        input: &Buffer<T>,
        output: &Buffer<T>,
        count: Count,
    ) -> Result<()> {
        self.scan(commands, Scan::Exclusive { total: None }, input, output, count)
    }

    /// Like [`exclusive_scan`](Self::exclusive_scan), and sets the one element of `total` to the
    /// sum of all that was counted.
    pub fn exclusive_scan_with_total<T: Number>(
        &mut self,
        commands: &mut Commands,
        input: &Buffer<T>,
        output: &Buffer<T>,
        total: &Buffer<T>,
        count: Count,
    ) -> Result<()> {
        self.scan(commands, Scan::Exclusive { total: Some(total) }, input, output, count)
    }

    fn scan<T: Number>(
        &mut self,
        commands: &mut Commands,
        kind: Scan<T>,
        input: &Buffer<T>,
        output: &Buffer<T>,
        count: Count,
    ) -> Result<()> {
        // Not in place: a group that gives up waiting reads another group's input.
        let mut operands = vec![Operand::read("input", input), Operand::written("output", output)];
        if let Scan::Exclusive { total: Some(total) } = kind {
            operands.push(Operand::written("total", total).single());
        }
        let extent = self.check(commands, count, &operands)?;

        let items = self.tuning.scan_items;
        let constants =
            [("ITEMS", items), ("ADD_FLOATS", T::IS_FLOAT), ("STALL", self.stalls.into())];
        let mut call = self.programs.call(program!("scan/scan"), &constants, extent)?;
        call.bind("source", input)?.bind("target", output)?;
        match kind {
            Scan::Inclusive => _ = call.set("inclusive", 1)?,
            Scan::Exclusive { total: Some(total) } => {
                call.bind("total", total)?.set("wants_total", 1)?;
            }
            Scan::Exclusive { total: None } => {}
        }
        self.dispatch_look_back(commands, &mut call, extent, THREADS * items)
    }
}
