use bytemuck::Pod;
use massdraw_device::{Commands, Gpu};
use massdraw_memory::Buffer;
use massdraw_shader::{Bind, Error as ShaderError, Resource, Slot};

use super::operands::Operand;
use super::programs::{Program, program};
use super::scratch::Scratch;
use super::tuning::THREADS;
use super::{Count, Error, Primitives, Result};
use crate::Kernel;

macro_rules! header {
    ($name:literal) => {
        ($name, include_str!(concat!("../../generated/include/", $name)))
    };
}

/// The points that a thread handles.
const ITEMS: u32 = 4;
/// The entries of the table before its buckets, as in `neighbour_cells.h`.
const TABLE_HEADER: u32 = 3;
/// One block of cells.
const FEWEST_BUCKETS: u32 = 64;

/// A table entry: where a bucket's points start and end.
type Entry = [u32; 2];
/// A position, and its element's index.
type Point = [u32; 4];

/// The byte offset of each element's position, as [`offset_of!`](std::mem::offset_of) gives it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PositionAt {
    /// Two `f32`s. Search with a z of 0.
    Xy(usize),
    /// Three `f32`s.
    Xyz(usize),
}

/// Lets a kernel visit the points near a position, for flocking and collisions.
///
/// Compile the kernel with [`HEADERS`](Self::HEADERS), [bind](Self::bind_to) the grid to it once,
/// and [`build`](Self::build) whenever the points have moved. Space is unbounded, though searches
/// slow down two million radii from the origin. The grid holds a copy of the positions, so a kernel
/// may move the points while it searches.
///
/// ```glsl
/// #include "neighbours.glsl" // or "neighbours.hlsl"
///
/// NeighbourSearch search = find_neighbours(position);
/// Neighbour neighbour;
/// while (next_neighbour(search, neighbour)) {
///     if (neighbour.index != self) centre += neighbour.position;
/// }
/// ```
pub struct NeighbourGrid {
    primitives: Primitives,
    buckets: Scratch,
    indices: Scratch,
    table: Published,
    points: Published,
}

impl NeighbourGrid {
    /// The headers that a searching kernel needs, as pairs of include name and text.
    pub const HEADERS: &[(&str, &str)] = &[
        header!("neighbours.glsl"),
        header!("neighbours.hlsl"),
        header!("neighbour_search.h"),
        header!("neighbour_cells.h"),
    ];

    /// A grid with no points.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            primitives: Primitives::new(gpu)?,
            buckets: Scratch::default(),
            indices: Scratch::default(),
            table: Published::empty::<Entry>(gpu)?,
            points: Published::empty::<Point>(gpu)?,
        })
    }

    /// Lets `kernel` search this grid, as it stands at each later dispatch.
    pub fn bind_to(&self, kernel: &mut Kernel) -> crate::Result<()> {
        self.buffers()
            .into_iter()
            .try_for_each(|(name, slot)| kernel.set_buffer(name, slot).map(drop))
    }

    /// What the headers declare, by name, for a shader that is no [`Kernel`].
    pub fn buffers(&self) -> [(&'static str, impl Bind + '_); 2] {
        [("NeighbourTable", &self.table.slot), ("NeighbourPoints", &self.points.slot)]
    }

    /// Replaces the grid's points with the positions in `elements`. Searches then find the points
    /// within `radius`; a position that is not finite is never found.
    pub fn build<T: Pod>(
        &mut self,
        commands: &mut Commands,
        elements: &Buffer<T>,
        position: PositionAt,
        radius: f32,
        count: Count,
    ) -> Result<()> {
        let (PositionAt::Xy(offset) | PositionAt::Xyz(offset)) = position;
        let (has_z, size) = (matches!(position, PositionAt::Xyz(_)), size_of::<T>());
        if !offset.is_multiple_of(4) || offset.saturating_add(if has_z { 12 } else { 8 }) > size {
            return Err(Error::BadPosition { position, size });
        }
        if !(radius > 0.0 && (radius * radius).is_normal()) {
            return Err(Error::BadRadius(radius));
        }
        let extent =
            self.primitives.check(commands, count, &[Operand::read("elements", elements)])?;
        let (gpu, len) = (commands.gpu(), extent.capacity);
        let most_buckets = most_buckets(gpu, len)?;
        let (buckets, indices) = (self.buckets.take(gpu, len)?, self.indices.take(gpu, len)?);
        let table = self.table.memory.take_as::<Entry>(gpu, TABLE_HEADER + most_buckets)?;
        let points = self.points.memory.take_as::<Point>(gpu, len)?;

        let run = |primitives: &mut Primitives, commands: &mut Commands, program: Program| {
            let groups = primitives.groups_for(commands, extent, THREADS * ITEMS)?;
            let mut call = primitives.programs.call(program, &[("ITEMS", ITEMS)], extent)?;
            call.bind("elements", elements)?
                .bind("buckets", &buckets)?
                .bind("indices", &indices)?;
            call.bind("table", &table)?.bind("points", &points)?;
            call.set("stride", size as u32 / 4)?.set("offset", offset as u32 / 4)?;
            call.set("has_z", has_z.into())?.set("most_buckets", most_buckets)?;
            call.set("radius", radius.to_bits())?
                .set("inverse_radius", radius.recip().to_bits())?;
            call.dispatch(commands, &groups)
        };
        run(&mut self.primitives, commands, program!("grid/hash"))?;
        let bits = most_buckets.ilog2();
        self.primitives.sort_pairs_by_low_bits(commands, &buckets, &indices, bits, count)?;
        run(&mut self.primitives, commands, program!("grid/fill"))?;
        self.table.slot.set(resource(&table));
        self.points.slot.set(resource(&points));
        Ok(())
    }
}

/// The buckets for `len` points, as `hash.comp` counts them, within what a kernel can bind.
fn most_buckets(gpu: &Gpu, len: u32) -> Result<u32> {
    let limit = gpu.limits().core.max_storage_buffer_range;
    let most_points = limit / size_of::<Point>() as u32;
    ShaderError::check_limit(|| "the number of points in a grid".into(), len.into(), most_points)?;
    let most_entries = limit / size_of::<Entry>() as u32;
    let wanted = (2 * len).next_power_of_two().max(FEWEST_BUCKETS);
    Ok(wanted.min(1 << (most_entries - TABLE_HEADER).ilog2()))
}

/// Memory that users' kernels read, through a slot so that it can grow.
struct Published {
    memory: Scratch,
    slot: Slot,
}

impl Published {
    /// Reads of an empty buffer give zeros, which a search takes for an empty grid.
    fn empty<T: Pod>(gpu: &Gpu) -> Result<Self> {
        let mut memory = Scratch::default();
        Ok(Self { slot: Slot::new(resource(&memory.take_as::<T>(gpu, 0)?)), memory })
    }
}

fn resource<T: Pod>(buffer: &Buffer<T>) -> Resource {
    buffer.bound().with(Resource::clone)
}
