//! Arrays on the GPU that grow.

use std::ops::Range;

use bytemuck::Pod;
use massdraw_device::Ticket;
use parking_lot::Mutex;

use crate::error::within_limit;
use crate::ranges::Ranges;
use crate::{Buffer, Commands, Gpu, Result};

/// The address of `buffer`, which is kept alive until `commands` has run.
pub(crate) fn address<T: Pod>(commands: &mut Commands, buffer: &Buffer<T>) -> Result<u64> {
    buffer.range().keep_in(commands.recording()?)?;
    Ok(buffer.range().address())
}

/// A buffer that only ever gets larger.
pub(crate) struct Growing<T>(Buffer<T>);

impl<T: Pod> Growing<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self(Buffer::zeroed(gpu, 1)?))
    }

    pub fn buffer(&self) -> &Buffer<T> {
        &self.0
    }

    pub fn address(&self) -> u64 {
        self.0.range().address()
    }

    pub fn bytes(&self) -> u64 {
        self.0.range().size()
    }

    /// Makes room for `len` elements, and keeps the contents.
    pub fn extend_to(&mut self, len: usize) -> Result<()> {
        if len > self.0.len() {
            self.0 = self.0.resized(self.room_for(len))?;
        }
        Ok(())
    }

    /// The first `len` elements, kept alive for `commands`. Growing loses the contents.
    pub fn scratch(&mut self, commands: &mut Commands, len: usize) -> Result<Buffer<T>> {
        if len > self.0.len() {
            self.0 = Buffer::zeroed(self.0.gpu(), self.room_for(len))?;
        }
        address(commands, &self.0)?;
        Ok(self.0.slice(..len)?)
    }

    pub fn scratch_address(&mut self, commands: &mut Commands, len: usize) -> Result<u64> {
        Ok(self.scratch(commands, len)?.range().address())
    }

    fn room_for(&self, len: usize) -> usize {
        grown(self.0.len(), len, self.0.gpu().limits().max_allocation as usize / size_of::<T>())
    }
}

/// The capacity to grow to: half as much again, for amortised cost, within `most` if `needed` is.
pub(crate) fn grown(capacity: usize, needed: usize, most: usize) -> usize {
    (capacity + capacity / 2).min(most).max(needed)
}

/// Up to this many bytes of neighbouring additions to a heap go up together.
const MOST_GATHERED: usize = 1 << 20;

/// An array that hands out ranges, and of which the CPU keeps no copy.
pub(crate) struct Heap<T> {
    pub memory: Growing<T>,
    used: Ranges,
    /// Where the values that have yet to go up start, and those values.
    gathered: Mutex<(usize, Vec<T>)>,
    pub bytes_uploaded: u64,
}

impl<T: Pod> Heap<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            memory: Growing::new(gpu)?,
            used: Ranges::default(),
            gathered: Mutex::default(),
            bytes_uploaded: 0,
        })
    }

    pub fn len(&self) -> u32 {
        self.used.end()
    }

    /// Stores `values` side by side, and returns where.
    pub fn add(&mut self, values: &[T]) -> Result<Range<u32>> {
        let place = self.used.find(values.len());
        within_limit("the number of rows in a scene's table", place.end as u64, i32::MAX as u64)?;
        self.memory.extend_to(place.end)?;
        let (start, gathered) = self.gathered.get_mut();
        let fits = size_of_val(&gathered[..]) + size_of_val(values) <= MOST_GATHERED;
        if values.is_empty() || (fits && *start + gathered.len() == place.start) {
            gathered.extend_from_slice(values);
        } else {
            self.upload_gathered()?;
            self.memory.buffer().write(place.start, values)?;
            self.gathered.get_mut().0 = place.end;
        }
        self.bytes_uploaded += size_of_val(values) as u64;
        Ok(self.used.take(place))
    }

    pub fn free(&mut self, range: Range<u32>) {
        self.used.free(range);
    }

    /// Brings it up to date, and keeps it for `commands`.
    pub fn lend(&self, commands: &mut Commands) -> Result<()> {
        self.upload_gathered()?;
        address(commands, self.memory.buffer()).map(drop)
    }

    fn upload_gathered(&self) -> Result<()> {
        let (start, gathered) = &mut *self.gathered.lock();
        self.memory.buffer().write(*start, gathered)?;
        *start += std::mem::take(gathered).len();
        Ok(())
    }
}

/// The commands that have used something, as long as they may yet be submitted.
#[derive(Clone, Default)]
pub(crate) struct Readers(Vec<Ticket>);

impl Readers {
    pub fn add(&mut self, commands: &Commands) {
        let ticket = commands.ticket();
        self.0.retain(|reader| reader.is_open() && *reader != ticket);
        self.0.push(ticket);
    }

    pub fn any_open(&self) -> bool {
        self.0.iter().any(Ticket::is_open)
    }
}

/// An array of which the CPU keeps a copy, so that only the rows that change are uploaded.
pub(crate) struct Table<T> {
    memory: Growing<T>,
    rows: Vec<T>,
    readers: Readers,
    pub bytes_uploaded: u64,
}

impl<T: Pod> Table<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            memory: Growing::new(gpu)?,
            rows: Vec::new(),
            readers: Readers::default(),
            bytes_uploaded: 0,
        })
    }

    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    /// Its address, at which `commands` finds the rows as they are now, whenever it is submitted.
    pub fn lend(&mut self, commands: &mut Commands) -> Result<u64> {
        self.readers.add(commands);
        address(commands, self.memory.buffer())
    }

    /// The address that [`lend`](Self::lend) gave.
    pub fn address(&self) -> u64 {
        self.memory.address()
    }

    /// Overwrites rows from `first` on, and adds those that go past the end.
    pub fn write(&mut self, first: usize, rows: &[T]) -> Result<()> {
        // Another submit could carry the write ahead of a reader, whose lists fit the old rows.
        if self.readers.any_open() {
            self.memory.0 = self.memory.0.resized(self.memory.0.len())?;
            self.readers = Readers::default();
        }
        self.memory.extend_to(first + rows.len())?;
        self.memory.buffer().write(first, rows)?;
        let (replacing, added) = rows.split_at(rows.len().min(self.rows.len() - first));
        self.rows[first..][..replacing.len()].copy_from_slice(replacing);
        self.rows.extend_from_slice(added);
        self.bytes_uploaded += size_of_val(rows) as u64;
        Ok(())
    }

    /// Makes the table equal to `rows`.
    pub fn assign(&mut self, rows: &[T]) -> Result<()> {
        self.rows.truncate(rows.len());
        let same = |index: usize| {
            self.rows.get(index).map(bytemuck::bytes_of) == Some(bytemuck::bytes_of(&rows[index]))
        };
        let changed: Vec<_> = (0..rows.len()).filter(|&index| !same(index)).collect();
        changed
            .chunk_by(|a, b| a + 1 == *b)
            .try_for_each(|run| self.write(run[0], &rows[run[0]..][..run.len()]))
    }
}
