use bytemuck::Pod;
use massdraw_device::Commands;
use massdraw_memory::Buffer;

use super::operands::{Extent, Operand};
use super::programs::{Call, program};
use super::tiles::Groups;
use super::tuning::{THREADS, Tuning};
use super::{Count, Error, Number, Primitives, Result};

/// The table's rows are short, so small tiles scan them.
const OFFSETS_ITEMS: u32 = 8;

/// One of the two places between which the passes move the elements.
struct Side {
    keys: Buffer<u32>,
    values: Option<Buffer<u32>>,
}

/// Stable sorts, in place and ascending. Floats go in the order of [`f32::total_cmp`].
///
/// Scratch memory is about as large as the buffers.
impl Primitives {
    /// Sorts `keys`.
    pub fn sort<K: Number>(
        &mut self,
        commands: &mut Commands,
        keys: &Buffer<K>,
        count: Count,
    ) -> Result<()> {
        self.radix_sort(commands, keys, None, u32::BITS, count)
    }

    /// Sorts `keys`, and moves each of `values` with its key. The size of `V` must be 4.
    pub fn sort_pairs<K: Number, V: Pod>(
        &mut self,
        commands: &mut Commands,
        keys: &Buffer<K>,
        values: &Buffer<V>,
        count: Count,
    ) -> Result<()> {
        self.radix_sort(commands, keys, Some(as_words(values)?), u32::BITS, count)
    }

    /// Sorts `keys` by their lowest `bits` bits alone, which takes fewer passes.
    pub fn sort_by_low_bits(
        &mut self,
        commands: &mut Commands,
        keys: &Buffer<u32>,
        bits: u32,
        count: Count,
    ) -> Result<()> {
        self.radix_sort(commands, keys, None, bits, count)
    }

    /// Like [`sort_pairs`](Self::sort_pairs), by the keys' lowest `bits` bits alone.
    pub fn sort_pairs_by_low_bits<V: Pod>(
        &mut self,
        commands: &mut Commands,
        keys: &Buffer<u32>,
        values: &Buffer<V>,
        bits: u32,
        count: Count,
    ) -> Result<()> {
        self.radix_sort(commands, keys, Some(as_words(values)?), bits, count)
    }

    fn radix_sort<K: Number>(
        &mut self,
        commands: &mut Commands,
        keys: &Buffer<K>,
        values: Option<Buffer<u32>>,
        key_bits: u32,
        count: Count,
    ) -> Result<()> {
        if key_bits > u32::BITS {
            return Err(Error::TooManyBits(key_bits));
        }
        let mut operands = vec![Operand::written("keys", keys)];
        operands.extend(values.as_ref().map(|values| Operand::written("values", values)));
        let extent = self.check(commands, count, &operands)?;
        if extent.capacity < 2 || key_bits == 0 {
            return Ok(());
        }

        let constants = Constants::new::<K>(self.tuning, extent.capacity, values.is_some());
        let side = Side { keys: keys.cast()?, values };
        if extent.capacity > constants.tile_size() {
            return self.sort_in_passes(commands, constants, side, key_bits, extent);
        }
        let mut call =
            self.programs.call(program!("sort/one_tile"), &constants.ranking(), extent)?;
        side.bind(&mut call, "keys", "values")?;
        call.set("key_bits", key_bits)?.dispatch(commands, &Groups::at_least(1))
    }

    fn sort_in_passes(
        &mut self,
        commands: &mut Commands,
        constants: Constants,
        mut from: Side,
        key_bits: u32,
        extent: Extent,
    ) -> Result<()> {
        let (tile_size, digit_bits) = (constants.tile_size(), self.tuning.digit_bits);
        let (gpu, len, digits) = (&self.gpu, extent.capacity, 1 << digit_bits);
        // As `table.glsl` lays it out.
        let row = len.div_ceil(tile_size).next_multiple_of(4);
        let table = self.table.take(gpu, THREADS + digits * row)?;
        let mut to = Side {
            keys: self.spare_keys.take(gpu, len)?,
            values: from.values.as_ref().map(|_| self.spare_values.take(gpu, len)).transpose()?,
        };
        let tiles = self.groups_for(commands, extent, tile_size)?;
        let few_tiles = ("FEW_TILES", self.tuning.few_tiles);
        let scanning = [("ITEMS", OFFSETS_ITEMS), few_tiles];
        let mut offsets = self.programs.call(program!("sort/offsets"), &scanning, extent)?;
        offsets.bind("table", &table)?.set("keys_per_tile", tile_size)?;
        let scattering = [&constants.ranking()[..], &[few_tiles]].concat();
        let mut scatter = self.programs.call(program!("sort/scatter"), &scattering, extent)?;

        scatter.bind("table", &table)?.set("key_bits", key_bits)?;
        let mut counter = |copy| -> Result<Call> {
            let mut call =
                self.programs.call(program!("sort/count"), &constants.counting(copy), extent)?;
            call.bind("table", &table)?.set("key_bits", key_bits)?;
            Ok(call)
        };
        let passes = key_bits.div_ceil(digit_bits);
        // So that an odd number of passes also ends in the caller's buffers.
        let mut copying = (passes % 2 == 1).then(|| counter(true)).transpose()?;
        let mut counting = None;
        for shift in (0..key_bits).step_by(digit_bits as usize) {
            if let Some(mut count) = copying.take() {
                from.bind(&mut count, "keys_in", "values_in")?;
                to.bind(&mut count, "keys_out", "values_out")?;
                count.dispatch(commands, &tiles)?;
                std::mem::swap(&mut from, &mut to);
            } else {
                let count = match &mut counting {
                    Some(count) => count,
                    None => counting.insert(counter(false)?),
                };
                count.bind("keys_in", &from.keys)?.set("shift", shift)?;
                count.dispatch(commands, &tiles)?;
            }
            if len > self.tuning.few_tiles * tile_size {
                offsets.dispatch(commands, &Groups::at_least(digits))?;
            }
            from.bind(&mut scatter, "keys_in", "values_in")?;
            to.bind(&mut scatter, "keys_out", "values_out")?;
            scatter.set("shift", shift)?.dispatch(commands, &tiles)?;
            std::mem::swap(&mut from, &mut to);
        }
        Ok(())
    }
}

impl Side {
    fn bind(&self, call: &mut Call, keys_name: &str, values_name: &str) -> Result<()> {
        call.bind(keys_name, &self.keys)?;
        self.values.iter().try_for_each(|values| call.bind(values_name, values).map(drop))
    }
}

fn as_words<V: Pod>(values: &Buffer<V>) -> Result<Buffer<u32>> {
    match size_of::<V>() {
        4 => Ok(values.cast()?),
        size => Err(Error::WrongElement { name: "values", size, wanted: "4" }),
    }
}

/// What the sort's kernels are specialized for.
#[derive(Clone, Copy)]
struct Constants {
    tuning: Tuning,
    items: u32,
    kind: u32,
    pairs: bool,
}

impl Constants {
    fn new<K: Number>(tuning: Tuning, capacity: u32, pairs: bool) -> Self {
        Self { tuning, items: tuning.sort_items(capacity), kind: K::KIND, pairs }
    }

    fn tile_size(self) -> u32 {
        THREADS * self.items
    }

    fn counting(self, copy: bool) -> [(&'static str, u32); 5] {
        [
            ("ITEMS", self.items),
            ("NUMBER", self.kind),
            ("DIGIT_BITS", self.tuning.digit_bits),
            ("PAIRS", self.pairs.into()),
            ("COPY", copy.into()),
        ]
    }

    fn ranking(self) -> [(&'static str, u32); 6] {
        let [items, number, digit_bits, pairs, _] = self.counting(false);
        let counters = self.tuning.most_subgroups << self.tuning.digit_bits;
        let stage = ("STAGE_WORDS", counters.max(self.tile_size()));
        [items, number, digit_bits, pairs, stage, ("BALLOT_WORDS", self.tuning.ballot_words)]
    }
}
