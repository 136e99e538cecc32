//! Adding, changing and removing single instances.

use std::ops::Range;

use super::batch::Contents;
use super::named::Bounds;
use super::slots::Slots;
use super::store::Store;
use crate::{Batch, Error, Found, Handle, Instance, Order, Result, Scene};

/// An edit of up to this many instances can wait for others.
const SMALL: usize = 64;

const NOT_STORED: Error =
    Error::WrongKindOfBatch("draws your own memory, so the scene cannot edit it");

/// Instances. Only what changes is uploaded, so what kernels wrote elsewhere survives. An edit
/// runs after the commands recorded before it, and before those recorded after it.
///
/// An edit that fails changes nothing, except that one of over 8 MiB keeps the pieces that went up.
impl Scene {
    /// Adds an instance, in a removed one's place if there is one.
    pub fn add<T: Instance>(&mut self, batch: Batch<T>, instance: T) -> Result<Handle<T>> {
        let Some(index) = self.stored(batch)?.1.next_free() else {
            let added = self.extend(batch, &[instance])?;
            return self.handle(batch, added.start);
        };
        // Only a 2D order makes the plan count reuses.
        if self.batch(batch)?.order != Order::ByDepth {
            self.replan();
        }
        if self.stored(batch)?.1.is_worn() {
            self.upload_waiting()?;
            self.stored_mut(batch)?.1.renumber()?;
        }
        self.write(batch, index as usize, &[instance])?;
        let generation = self.revision;
        self.edit_state(batch, index, |slots| slots.reuse(index, generation))?;
        self.handle(batch, index as usize)
    }

    /// Adds instances at the end, and returns their indices.
    pub fn extend<T: Instance>(
        &mut self,
        batch: Batch<T>,
        instances: &[T],
    ) -> Result<Range<usize>> {
        self.replan();
        let first = self.batch_len(batch)?;
        let added = first..first + instances.len();
        self.stored_mut(batch)?.0.reserve(added.end)?;
        self.upload(batch, added.clone(), |index| instances[index - first])?;
        let (store, slots) = self.stored_mut(batch)?;
        slots.append(added.end)?;
        store.set_len(added.end)?;
        Ok(added)
    }

    /// The handle of the instance at `index`.
    pub fn handle<T>(&self, batch: Batch<T>, index: usize) -> Result<Handle<T>> {
        let (store, slots) = self.stored(batch)?;
        check_range(store, index, 1)?;
        let Some(generation) = slots.generation(index as u32) else {
            return Err(Error::StaleHandle);
        };
        Ok(Handle { batch, index: index as u32, generation })
    }

    /// The handle of an instance that a query found in `batch`, or `None` if it is in another batch
    /// or has been removed since.
    pub fn handle_of<T>(&self, batch: Batch<T>, found: Found) -> Option<Handle<T>> {
        let handle = self.handle(batch, found.index).ok()?;
        (found.batch == batch.id && handle.generation <= found.revision).then_some(handle)
    }

    /// Replaces an instance.
    pub fn set<T: Instance>(&mut self, handle: Handle<T>, instance: T) -> Result<()> {
        self.stored(handle.batch)?.1.check(handle.index, handle.generation)?;
        self.write(handle.batch, handle.index(), &[instance])
    }

    /// Replaces the instances from index `first` on.
    pub fn write<T: Instance>(
        &mut self,
        batch: Batch<T>,
        first: usize,
        instances: &[T],
    ) -> Result<()> {
        let range = check_range(self.stored(batch)?.0, first, instances.len())?;
        self.upload(batch, range, |index| instances[index - first])
    }

    /// Replaces every instance. `make` runs on all cores, and writes straight into staging memory.
    pub fn fill<T: Instance>(
        &mut self,
        batch: Batch<T>,
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<()> {
        self.upload(batch, 0..self.batch_len(batch)?, make)
    }

    /// Hides an instance or shows it again. It keeps its data.
    pub fn set_hidden<T>(&mut self, handle: Handle<T>, hidden: bool) -> Result<()> {
        self.start_states(handle)?;
        self.edit_state(handle.batch, handle.index, |slots| slots.set_hidden(handle.index, hidden))
    }

    /// Removes an instance. No other moves.
    pub fn remove<T>(&mut self, handle: Handle<T>) -> Result<()> {
        self.start_states(handle)?;
        self.edit_state(handle.batch, handle.index, |slots| slots.remove(handle.index))
    }

    /// The number of instances in a batch, hidden ones included and removed ones not.
    pub fn instance_count<T>(&self, batch: Batch<T>) -> Result<usize> {
        let (store, slots) = self.stored(batch)?;
        Ok(store.source.len as usize - slots.free_count())
    }

    /// Waits for the GPU, and returns what each place in a batch holds.
    pub fn read<T: Instance>(&self, batch: Batch<T>) -> Result<Vec<T>> {
        self.upload_waiting()?;
        self.stored(batch)?.0.read()
    }

    /// Checks that an instance is live, and readies its batch for its state to be edited.
    fn start_states<T>(&mut self, handle: Handle<T>) -> Result<()> {
        let (_, slots) = self.stored(handle.batch)?;
        slots.check(handle.index, handle.generation)?;
        if slots.memory.is_none() {
            self.replan();
            let (store, slots) = self.stored_mut(handle.batch)?;
            slots.start(store.source.gpu(), store.source.len as usize)?;
        }
        self.make_room_to_wait(handle.batch.id)
    }

    fn edit_state<T>(
        &mut self,
        batch: Batch<T>,
        index: u32,
        edit: impl FnOnce(&mut Slots),
    ) -> Result<()> {
        let (_, slots) = self.stored_mut(batch)?;
        edit(slots);
        let state = slots.state(index);
        self.waiting.get_mut().edits_of(batch.id).states.add(index, 1)[0] = state;
        self.instance_bytes += 4;
        Ok(())
    }

    fn upload<T: Instance>(
        &mut self,
        batch: Batch<T>,
        range: Range<usize>,
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<()> {
        self.make_room_to_wait(batch.id)?;
        self.revision += 1;
        let Some(entry) = self.batches.get_mut(&batch.id) else { return Err(Error::UnknownBatch) };
        entry.note_edit(range.clone());
        let Contents::Stored(store, _) = &entry.contents else { return Err(NOT_STORED) };
        let named = store.named.bounds();
        // A kernel can read the batch at any time, so then nothing may wait.
        let (bytes, now_named) = if range.len() <= SMALL && !store.slot.is_shared() {
            let (words, mut bounds) = (store.source.stride_words() as usize, Bounds::EMPTY);
            let patches = &mut self.waiting.get_mut().edits_of(batch.id).instances;
            for index in range.clone() {
                let (instance, target) = (make(index), patches.add(index as u32, words));
                let instance = bytemuck::bytes_of(&instance);
                bytemuck::cast_slice_mut(target)[..instance.len()].copy_from_slice(instance);
                bounds.include(&T::LAYOUT, instance);
            }
            store.named.widen(bounds);
            (Ok((4 * words * range.len()) as u64), store.named.bounds())
        } else {
            let (store, _) = self.stored(batch)?;
            (self.upload_waiting().and_then(|()| store.fill(range, make)), store.named.bounds())
        };
        if now_named != named {
            self.replan();
        }
        self.instance_bytes += bytes?;
        Ok(())
    }

    pub(super) fn stored<T>(&self, batch: Batch<T>) -> Result<(&Store, &Slots)> {
        let Contents::Stored(store, slots) = &self.entry(batch.id)?.contents else {
            return Err(NOT_STORED);
        };
        Ok((store, slots))
    }

    fn stored_mut<T>(&mut self, batch: Batch<T>) -> Result<(&mut Store, &mut Slots)> {
        let Contents::Stored(store, slots) = &mut self.entry_mut(batch.id)?.contents else {
            return Err(NOT_STORED);
        };
        Ok((store, slots))
    }
}

fn check_range(store: &Store, first: usize, count: usize) -> Result<Range<usize>> {
    let (end, len) = (first.saturating_add(count), store.source.len as usize);
    if end <= len { Ok(first..end) } else { Err(Error::NoSuchInstance { index: end - 1, len }) }
}
