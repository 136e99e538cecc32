//! How many groups a dispatch needs, when its count may be on the GPU.

use massdraw_device::Commands;
use massdraw_memory::Buffer;

use super::operands::{Count, Extent};
use super::programs::{Call, program};
use super::tuning::THREADS;
use super::{Primitives, Result};

/// The least that Vulkan allows along an axis.
const MOST_GROUPS_IN_A_ROW: u32 = 65_535;
/// The words of `Control` before its states.
const CONTROL_HEADER: u32 = 4;
/// The words of a tile's look-back state.
const STATE_WORDS: u32 = 2;
/// The words of state that a thread clears, at most.
const CLEARED_BY_A_THREAD: u32 = 16;
/// Keeps loops well short of the 65,535 turns after which Mesa ends them.
const MOST_WORDS_FOR_A_THREAD: u32 = 8192;

/// The size of a dispatch.
pub(super) enum Groups {
    Known([u32; 3]),
    OnGpu(Buffer<u32>),
}

impl Groups {
    /// At least `groups`, and at least one, folded into rows as `prepare.comp` folds them.
    pub fn at_least(groups: u32) -> Self {
        let rows = groups.div_ceil(MOST_GROUPS_IN_A_ROW).max(1);
        Self::Known([groups.div_ceil(rows).max(1), rows, 1])
    }
}

impl Primitives {
    /// A group for each `tile_size` elements, valid until the next call that prepares groups.
    pub(super) fn groups_for(
        &mut self,
        commands: &mut Commands,
        extent: Extent,
        tile_size: u32,
    ) -> Result<Groups> {
        if let Some(groups) = known_groups(extent, tile_size) {
            return Ok(groups);
        }
        self.prepare(commands, extent, tile_size, 0).map(Groups::OnGpu)
    }

    /// Dispatches a kernel that includes `look_back.glsl`.
    pub(super) fn dispatch_look_back(
        &mut self,
        commands: &mut Commands,
        call: &mut Call,
        extent: Extent,
        tile_size: u32,
    ) -> Result<()> {
        if extent.capacity <= tile_size {
            return call.dispatch(commands, &Groups::at_least(1));
        }
        let control = self.prepare(commands, extent, tile_size, STATE_WORDS)?;
        call.bind("control", &control)?;
        call.dispatch(commands, &known_groups(extent, tile_size).unwrap_or(Groups::OnGpu(control)))
    }

    /// For a kernel whose groups loop over tiles of `items` words a thread: enough groups to fill
    /// the device. Such a kernel needs no indirect dispatch, as idle groups are few.
    pub(super) fn looping_groups(&self, words: u32, items: u32) -> u32 {
        let fewest = words.div_ceil(THREADS * MOST_WORDS_FOR_A_THREAD);
        words.div_ceil(THREADS * items).min(self.tuning.looping_groups).max(fewest).max(1)
    }

    fn prepare(
        &mut self,
        commands: &mut Commands,
        extent: Extent,
        tile_size: u32,
        state_words: u32,
    ) -> Result<Buffer<u32>> {
        let states = extent.capacity.div_ceil(tile_size) * state_words;
        let control = self.control.take(&self.gpu, CONTROL_HEADER + states)?;
        self.programs
            .call(program!("prepare"), &[], extent)?
            .bind("control", &control)?
            .set("tile_size", tile_size)?
            .set("state_words", state_words)?
            .dispatch(
                commands,
                &Groups::at_least(states.div_ceil(THREADS * CLEARED_BY_A_THREAD)),
            )?;
        Ok(control)
    }
}

/// `None` if only the GPU knows how many groups there are.
fn known_groups(extent: Extent, tile_size: u32) -> Option<Groups> {
    let tiles = extent.capacity.div_ceil(tile_size);
    (matches!(extent.count, Count::All) || tiles <= 1).then(|| Groups::at_least(tiles))
}
