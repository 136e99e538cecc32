use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};

use crate::{Error, Result};

macro_rules! table_ids {
    ($($(#[$doc:meta])* $name:ident $what:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// No choice: zero, which a zeroed instance holds.
            pub const NONE: Self = Self(0);

            /// The number that shaders see, and that kernels write into instances.
            pub fn number(self) -> u32 {
                self.0
            }

            /// Its index in a table of `len` rows.
            pub(crate) fn index(self, len: usize) -> Result<usize> {
                let index = Some(self.0 as usize).filter(|&index| index < len);
                index.ok_or(Error::UnknownId { what: $what, number: self.0 })
            }
        }
    )*};
}

table_ids! {
    /// A model in a scene. In an instance, `NONE` means the batch's.
    ModelId "model";
    /// A material in a scene. In an instance or a batch, `NONE` means the model's own.
    MaterialId "material";
    /// A texture in a scene's atlas. In an instance, `NONE` means the material's.
    TextureId "texture";
    /// A custom material shader in a scene. `NONE` is the built-in one.
    ShaderId "shader";
}

impl ModelId {
    /// [`Mesh::quad`](crate::Mesh::quad), which every scene has, for sprites, billboards and points.
    pub const QUAD: Self = Self(1);
}

/// Any batch in a scene. Later batches have greater ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BatchId(u64);

impl BatchId {
    /// Never reused, in any scene, so a stale or foreign id cannot name the wrong batch.
    pub(crate) fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A batch whose instances the scene stores, each a `T`.
pub struct Batch<T> {
    pub(crate) id: BatchId,
    pub(crate) instance: PhantomData<fn(T) -> T>,
}

/// One instance of a [`Batch`]. It stays valid until that instance is removed, and never after.
pub struct Handle<T> {
    pub(crate) batch: Batch<T>,
    pub(crate) index: u32,
    pub(crate) generation: u64,
}

impl<T> Handle<T> {
    /// The batch that holds the instance.
    pub fn batch(self) -> Batch<T> {
        self.batch
    }

    /// Where kernels find the instance. It never changes.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

impl<T> From<Batch<T>> for BatchId {
    fn from(batch: Batch<T>) -> Self {
        batch.id
    }
}

// Deriving these would ask the same of `T`.
macro_rules! like_their_keys {
    ($($name:ident |$it:ident| $key:expr;)*) => {$(
        impl<T> Copy for $name<T> {}
        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<T> Eq for $name<T> {}
        impl<T> PartialEq for $name<T> {
            fn eq(&self, other: &Self) -> bool {
                let key = |$it: &Self| $key;
                key(self) == key(other)
            }
        }
        impl<T> std::hash::Hash for $name<T> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                let $it = self;
                $key.hash(state);
            }
        }
        impl<T> fmt::Debug for $name<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let $it = self;
                f.debug_tuple(stringify!($name)).field(&$key).finish()
            }
        }
    )*};
}

like_their_keys! {
    Batch |it| it.id;
    Handle |it| (it.batch.id, it.index, it.generation);
}
