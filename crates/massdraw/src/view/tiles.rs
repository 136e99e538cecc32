//! Blends a sorted list in compute. `shaders/massdraw/tiles.comp` draws the map.

use gpgpu::primitives::Count;
use massdraw_device::AdapterKind;

use super::recorder::Recorder;
use super::selection::Selection;
use crate::programs::KernelKey;
use crate::table::Growing;
use crate::tables::{self, Frame};
use crate::{Buffer, Gpu, Result};

/// The steps of `tiles.comp`, and the edge of its tiles.
const BOUND: u32 = 0;
const LIST: u32 = 1;
const FIND: u32 = 2;
const BLEND: u32 = 3;
const TILE: u32 = 16;

/// Two for each instance that the 2D order can hold.
const MOST_TRIANGLES: u64 = 1 << 24;
/// Memory and threads follow the worst case, which for many dense meshes is far above what shows.
/// So past this many triangles, a list's parts must be about as small as a cube.
const MOST_OF_DENSE_PARTS: u64 = 1 << 20;
const SMALL_PART: u64 = 16;
/// If its triangles cannot cover this many pixels, a list is not worth the extra steps.
const LEAST_PIXELS: f32 = (1 << 22) as f32;
/// The room for pairs of a tile and a triangle: this many, and four for each triangle.
const SPARE_PAIRS: u64 = 1 << 22;

/// Whether a selection is offered to the tiles. They can still refuse it, by what it is like on screen.
pub(super) fn suit(selection: &Selection, frame: &Frame, gpu: &Gpu) -> bool {
    let (triangles, edge) = (selection.most_indices / 3, frame.compute_extent.max(0.0));
    let pays =
        gpu.adapter().kind != AdapterKind::Cpu && triangles as f32 * edge * edge >= LEAST_PIXELS;
    let most =
        (SMALL_PART * u64::from(selection.candidates)).clamp(MOST_OF_DENSE_PARTS, MOST_TRIANGLES);
    selection.can_tile && triangles <= most && (pays || frame.has(Frame::FORCE_COMPUTE))
}

pub(super) struct Tiles {
    triangles: Growing<[u32; 6]>,
    touches: Growing<u32>,
    firsts: Growing<u32>,
    pair_tiles: Growing<u32>,
    pair_triangles: Growing<u32>,
    ranges: Growing<[u32; 2]>,
}

impl Tiles {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            triangles: Growing::new(gpu)?,
            touches: Growing::new(gpu)?,
            firsts: Growing::new(gpu)?,
            pair_tiles: Growing::new(gpu)?,
            pair_triangles: Growing::new(gpu)?,
            ranges: Growing::new(gpu)?,
        })
    }

    pub fn bytes(&self) -> u64 {
        let words = [&self.touches, &self.firsts, &self.pair_tiles, &self.pair_triangles];
        words.map(Growing::bytes).iter().sum::<u64>() + self.triangles.bytes() + self.ranges.bytes()
    }

    /// Blends the list of `push`, whose `starts` count indices. `totals` is the tiles' part of its totals.
    pub fn blend(
        &mut self,
        recorder: &mut Recorder<'_>,
        selection: &Selection,
        push: &tables::Ordered,
        totals: &Buffer<u32>,
    ) -> Result<()> {
        let Recorder { commands, scene, frame, .. } = recorder;
        let tiles: u32 = frame.size.map(|pixels| pixels.div_ceil(TILE)).iter().product();
        // Larger triangles than compute should take do not fit this room.
        let usual_touches = if frame.has(Frame::FORCE_COMPUTE) {
            tiles
        } else {
            ((frame.compute_extent as u32).div_ceil(TILE) + 1).pow(2)
        };
        let triangles = selection.most_indices / 3;
        let room = (triangles * u64::from(usual_touches)).min(4 * triangles + SPARE_PAIRS);
        // A tile's triangles take their turns, while hardware's time follows the whole list's.
        // Lavapipe's limit on loops allows far fewer.
        let (deepest, deepest_share) = match commands.gpu().adapter().kind {
            AdapterKind::Cpu => (512u32, 0.0),
            _ => (2048, frame.compute_extent / 4096.0),
        };

        let touches = self.touches.scratch(commands, triangles as usize)?;
        let firsts = self.firsts.scratch(commands, triangles as usize)?;
        let pair_tiles = self.pair_tiles.scratch(commands, room as usize)?;
        let pair_triangles = self.pair_triangles.scratch(commands, room as usize)?;
        let key = KernelKey::tiles(selection.key);
        let bindings = scene.kernel(key)?.with(push)?.bindings;
        for (name, address) in [
            ("tileLists.triangles", self.triangles.scratch_address(commands, triangles as usize)?),
            ("tileLists.touches", touches.range().address()),
            ("tileLists.firsts", firsts.range().address()),
            ("tileLists.pair_tiles", pair_tiles.range().address()),
            ("tileLists.pair_triangles", pair_triangles.range().address()),
            ("tileLists.ranges", self.ranges.scratch_address(commands, tiles as usize)?),
        ] {
            bindings.set(name, address)?;
        }
        bindings.set("tileLists.room", room as u32)?;
        bindings
            .set("tileLists.deepest", deepest)?
            .set("tileLists.deepest_share", deepest_share)?;

        totals.fill(commands, 0)?;
        let (listed, pairs) = (totals.slice(..1)?, totals.slice(1..2)?);
        let run = |recorder: &mut Recorder<'_>, step: u32, threads: u32| {
            let kernel = recorder.scene.kernel(key)?;
            kernel.bindings.set("tileLists.step", step)?;
            kernel.run(recorder.commands, threads)
        };
        run(recorder, BOUND, triangles as u32)?;
        let primitives = recorder.scene.primitives();
        primitives.exclusive_scan_with_total(
            recorder.commands,
            &touches,
            &firsts,
            &pairs,
            Count::Gpu(&listed),
        )?;
        run(recorder, LIST, triangles as u32)?;
        let (primitives, bits) =
            (recorder.scene.primitives(), tiles.next_power_of_two().ilog2().max(1));
        primitives.sort_pairs_by_low_bits(
            recorder.commands,
            &pair_tiles,
            &pair_triangles,
            bits,
            Count::Gpu(&pairs),
        )?;
        run(recorder, FIND, tiles)?;
        recorder.lap("bin tiles")?;
        run(recorder, BLEND, tiles * TILE * TILE)?;
        recorder.lap("blend tiles")
    }
}
