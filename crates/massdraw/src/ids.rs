use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{Pod, Zeroable};

/// An id holds its row's number in this many bits, as in `instance.glsl`. The rest is a mark that
/// tells it from the ids of other scenes, and from earlier ones of that row.
pub(crate) const NUMBER_BITS: u32 = 20;

/// The id of a row in a [`Roster`](crate::roster::Roster).
pub(crate) trait RowId: Pod {
    const WHAT: &'static str;
    const HOW_MANY: &'static str;

    /// Its row, unchecked.
    fn row(self) -> usize {
        (bytemuck::cast::<Self, u32>(self) % (1 << NUMBER_BITS)) as usize
    }
}

macro_rules! table_ids {
    ($($(#[$doc:meta])* $name:ident $what:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// No choice: zero, which a zeroed instance holds.
            pub const NONE: Self = Self(0);

            /// A small number that kernels can write into instances in place of the id. After a
            /// removal, the scene gives it out again.
            pub fn number(self) -> u32 {
                self.row() as u32
            }
        }

        impl RowId for $name {
            const WHAT: &'static str = $what;
            const HOW_MANY: &'static str = concat!("the number of ", $what, "s in a scene");
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}, mark {})", stringify!($name), self.row(), self.0 >> NUMBER_BITS)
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
