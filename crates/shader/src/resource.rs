use std::sync::Arc;

use bytemuck::Pod;
use massdraw_memory::{Buffer, BufferRange, Sampler, Texture};
use parking_lot::RwLock;

/// Something that a shader can read or write.
#[derive(Clone)]
pub enum Resource {
    /// A buffer.
    Buffer {
        /// Its bytes.
        range: BufferRange,
        /// The size of its elements, which must be the shader's. `None` fits any shader.
        stride: Option<u32>,
        /// Whether a shader may also see it as 32-bit words.
        as_words: bool,
    },
    /// A texture, and how to sample it. The default sampler repeats, and filters where it can.
    Texture(Texture, Option<Sampler>),
    /// A sampler by itself.
    Sampler(Sampler),
    /// Stands for a texture without a sampler of its own. It reads as zeros, and costs nothing to bind.
    NoTexture,
}

/// A place that holds a [`Resource`]. Clones share it.
///
/// A shader bound to a slot uses whatever the slot holds when its work is recorded, so the owner
/// can grow or swap the resource without binding it again.
#[derive(Clone)]
pub struct Slot(Arc<RwLock<Resource>>);

impl Slot {
    /// A slot that holds `resource`.
    pub fn new(resource: Resource) -> Self {
        Self(Arc::new(RwLock::new(resource)))
    }

    /// Whether anything else holds the slot, as bindings that use it do.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Puts `resource` in the slot.
    pub fn set(&self, resource: Resource) {
        *self.0.write() = resource;
    }
}

/// What a name is bound to.
#[derive(Clone)]
pub enum Bound {
    /// Always this resource.
    Fixed(Resource),
    /// Whatever the slot holds.
    Live(Slot),
}

impl Bound {
    /// Lends the resource that is bound now.
    pub fn with<T>(&self, work: impl FnOnce(&Resource) -> T) -> T {
        match self {
            Self::Fixed(resource) => work(resource),
            Self::Live(slot) => work(&slot.0.read()),
        }
    }

    pub(crate) fn into_resource(self) -> Resource {
        match self {
            Self::Fixed(resource) => resource,
            live => live.with(Resource::clone),
        }
    }
}

/// A value that can be bound to a name in a shader.
pub trait Bind {
    /// What to bind.
    fn bound(&self) -> Bound;

    /// The one-element buffer that HLSL's `Append`, `Consume` and `IncrementCounter` count in.
    fn counter(&self) -> Option<Bound> {
        None
    }
}

impl<T: Pod> Bind for Buffer<T> {
    fn bound(&self) -> Bound {
        // A buffer of bytes claims no structure.
        let stride = Some(size_of::<T>() as u32).filter(|&size| size > 1);
        Bound::Fixed(Resource::Buffer { range: self.range().clone(), stride, as_words: false })
    }
}

impl Bind for BufferRange {
    fn bound(&self) -> Bound {
        Bound::Fixed(Resource::Buffer { range: self.clone(), stride: None, as_words: true })
    }
}

impl Bind for Texture {
    fn bound(&self) -> Bound {
        Bound::Fixed(Resource::Texture(self.clone(), None))
    }
}

impl Bind for (&Texture, &Sampler) {
    fn bound(&self) -> Bound {
        Bound::Fixed(Resource::Texture(self.0.clone(), Some(self.1.clone())))
    }
}

impl Bind for Sampler {
    fn bound(&self) -> Bound {
        Bound::Fixed(Resource::Sampler(self.clone()))
    }
}

impl Bind for Slot {
    fn bound(&self) -> Bound {
        Bound::Live(self.clone())
    }
}

impl Bind for Bound {
    fn bound(&self) -> Bound {
        self.clone()
    }
}

impl<T: Bind + ?Sized> Bind for &T {
    fn bound(&self) -> Bound {
        (**self).bound()
    }

    fn counter(&self) -> Option<Bound> {
        (**self).counter()
    }
}
