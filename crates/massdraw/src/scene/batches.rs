//! Adding, changing and removing batches.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use glam::Mat4;

use super::batch::{BatchEntry, Contents};
use super::named::Bounds;
use super::removal::{Asset, User};
use super::slots::Slots;
use super::store::Store;
use crate::ids::RowId;
use crate::{
    Affine, Batch, BatchId, BatchSettings, Buffer, Error, Instance, Instances, MaterialId,
};
use crate::{LevelOfDetail, Mesh, ModelId, Result, Scene, Source, Storage, instance_layout};

/// One mesh of a static batch.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    /// Its shape.
    pub mesh: &'a Mesh,
    /// Its look.
    pub material: MaterialId,
    /// From the mesh to the world. It may mirror.
    pub transform: Mat4,
}

/// The instance that stands for a piece, which is a model of its own.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PieceInstance {
    transform: Affine,
    model: ModelId,
}
instance_layout!(PieceInstance { transform: Affine, model: Model });

/// Batches.
impl Scene {
    /// Adds instances of `model`, kept in a storage buffer.
    pub fn add_batch<T: Instance>(&mut self, model: ModelId, instances: &[T]) -> Result<Batch<T>> {
        self.add_batch_in(Storage::Buffer, model, instances)
    }

    /// Adds instances of `model`, kept in a buffer or a data texture.
    pub fn add_batch_in<T: Instance>(
        &mut self,
        storage: Storage,
        model: ModelId,
        instances: &[T],
    ) -> Result<Batch<T>> {
        self.add_batch_with(storage, model, instances.len(), |index| instances[index])
    }

    /// Adds `len` instances, which `make` writes on all cores straight into staging memory.
    pub fn add_batch_with<T: Instance>(
        &mut self,
        storage: Storage,
        model: ModelId,
        len: usize,
        make: impl Fn(usize) -> T + Sync,
    ) -> Result<Batch<T>> {
        let store = self.new_store::<T>(storage, len)?;
        self.instance_bytes += store.fill(0..len, make)?;
        self.add_store(model, store)
    }

    /// Adds `len` zeroed instances for a kernel to fill. Nothing is uploaded.
    pub fn add_zeroed_batch<T: Instance>(
        &mut self,
        storage: Storage,
        model: ModelId,
        len: usize,
    ) -> Result<Batch<T>> {
        let store = self.new_store::<T>(storage, len)?;
        self.add_store(model, store)
    }

    /// Adds a batch that draws your own buffer or data texture in place.
    pub fn add_source(&mut self, model: ModelId, source: Source) -> Result<BatchId> {
        self.gpu.require_same(source.gpu())?;
        self.add_entry(model, Contents::InPlace(source))
    }

    /// Merges meshes that never move into world space, once. Each is still culled by itself.
    ///
    /// They stay in one draw even where a view has [`instancing`](crate::ViewSettings::instancing)
    /// off. A mesh that appears many times is better as an ordinary batch, which stores it once.
    pub fn add_static_batch(&mut self, pieces: &[Piece<'_>]) -> Result<BatchId> {
        self.importing(|scene, imports| {
            let mut instances = Vec::new();
            for piece in pieces {
                piece.mesh.validate()?;
                let mesh = piece.mesh.transformed(piece.transform);
                let parts = vec![(&mesh, piece.material)];
                let model = scene.add_levels(&[LevelOfDetail { error: 0.0, parts }])?;
                imports.push(Asset::Model(model.row()));
                instances.push(PieceInstance { transform: piece.transform.into(), model });
            }
            let batch = scene.add_batch(ModelId::NONE, &instances)?.id;
            scene.entry_mut(batch)?.is_static = true;
            Ok((batch, User::Pieces(batch)))
        })
    }

    /// Removes a batch. Its memory is freed when the GPU is done with it.
    pub fn remove_batch(&mut self, batch: impl Into<BatchId>) -> Result<()> {
        let batch = batch.into();
        self.batches.remove(&batch).ok_or(Error::UnknownBatch)?;
        self.waiting.get_mut().batches.remove(&batch);
        for user in [User::Settings, User::Pieces, User::Lightmap] {
            self.hold(user(batch), Vec::new());
        }
        self.replan();
        Ok(())
    }

    /// How a batch is drawn.
    pub fn batch(&self, batch: impl Into<BatchId>) -> Result<&BatchSettings> {
        Ok(&self.entry(batch.into())?.settings)
    }

    /// How a batch is drawn, to change it.
    pub fn batch_mut(&mut self, batch: impl Into<BatchId>) -> Result<&mut BatchSettings> {
        let batch = batch.into();
        self.replan();
        self.lend_settings(batch);
        let entry = self.entry_mut(batch)?;
        entry.note_change();
        Ok(&mut entry.settings)
    }

    /// Swaps what a batch from [`add_source`](Self::add_source) draws. It is cheap enough for every frame.
    pub fn set_source(&mut self, batch: BatchId, source: Source) -> Result<()> {
        self.gpu.require_same(source.gpu())?;
        let Contents::InPlace(current) = &mut self.entry_mut(batch)?.contents else {
            return Err(Error::WrongKindOfBatch(
                "stores its own instances, so it has no source to swap",
            ));
        };
        *current = source;
        self.replan();
        Ok(())
    }

    /// Draws only as many of a batch's instances as the first number in `count` says when the
    /// frame runs, or with `None` all of them.
    pub fn set_count(
        &mut self,
        batch: impl Into<BatchId>,
        count: Option<&Buffer<u32>>,
    ) -> Result<()> {
        let count = count.map(|count| count.slice(..1)).transpose()?;
        if let Some(count) = &count {
            self.gpu.require_same(count.gpu())?;
            count.range().require_word_aligned()?;
        }
        self.entry_mut(batch.into())?.count = count;
        self.replan();
        Ok(())
    }

    /// The number of places in a batch, removed ones included: the threads that a kernel needs.
    pub fn batch_len(&self, batch: impl Into<BatchId>) -> Result<usize> {
        Ok(self.entry(batch.into())?.source().len as usize)
    }

    /// A batch's buffer or data texture, to bind to a kernel.
    pub fn instances<T>(&self, batch: Batch<T>) -> Result<Instances> {
        let (store, _) = self.stored(batch)?;
        self.upload_waiting()?;
        self.entry(batch.id)?.note_change();
        // A kernel may name any model and material.
        if store.named.bounds() != Bounds::ALL {
            store.named.widen(Bounds::ALL);
            self.prepared.lock().plan = None;
        }
        Ok(Instances(store.slot.clone()))
    }

    fn new_store<T: Instance>(&self, storage: Storage, len: usize) -> Result<Store> {
        T::LAYOUT.validate_for(size_of::<T>())?;
        Store::new(&self.gpu, storage, T::LAYOUT, len)
    }

    fn add_store<T>(&mut self, model: ModelId, store: Store) -> Result<Batch<T>> {
        let id = self.add_entry(model, Contents::Stored(store, Slots::default()))?;
        Ok(Batch { id, instance: PhantomData })
    }

    fn add_entry(&mut self, model: ModelId, contents: Contents) -> Result<BatchId> {
        let (row, id) = (self.geometry.models.row(model)?, BatchId::next());
        self.hold(User::Settings(id), vec![Asset::Model(row)]);
        self.batches.insert(id, BatchEntry::new(model, contents));
        self.replan();
        Ok(id)
    }

    /// Each edit comes through here, and `ok_or` would make and drop an error every time.
    #[inline]
    pub(super) fn entry(&self, batch: BatchId) -> Result<&BatchEntry> {
        let Some(entry) = self.batches.get(&batch) else { return Err(Error::UnknownBatch) };
        Ok(entry)
    }

    #[inline]
    pub(super) fn entry_mut(&mut self, batch: BatchId) -> Result<&mut BatchEntry> {
        self.revision += 1;
        let Some(entry) = self.batches.get_mut(&batch) else { return Err(Error::UnknownBatch) };
        Ok(entry)
    }
}
