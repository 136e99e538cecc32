use bytemuck::Pod;
use massdraw_memory::{Buffer, Format, Shape, Texture};

use crate::error::within_limit;
use crate::{Error, Gpu, Layout, Result};

/// Shaders number a batch's words with a 32-bit integer, which SPIR-V takes as signed.
const MOST_WORDS: u64 = 1 << 31;

/// Where instances are.
#[derive(Clone)]
pub(crate) enum Memory {
    Buffer(Buffer<u32>),
    Texture(Texture),
}

/// Instances in a buffer or data texture of your own, to be drawn in place.
#[derive(Clone)]
pub struct Source {
    pub(crate) memory: Memory,
    pub(crate) layout: Layout,
    pub(crate) len: u32,
}

impl Source {
    /// Every element of `buffer`. Its type has the layout's stride, or is plain words or bytes.
    pub fn buffer<T: Pod>(buffer: &Buffer<T>, layout: Layout) -> Result<Self> {
        layout.validate_for(if size_of::<T>() <= 4 { layout.stride() } else { size_of::<T>() })?;
        buffer.range().require_word_aligned()?;
        let len = buffer.range().size() as usize / layout.stride();
        Self::new(Memory::Buffer(buffer.cast()?), layout, len)
    }

    /// The first `len` instances in an RGBA32F texture or texture array.
    ///
    /// With n [texels](Layout::texels) per instance, texel k of instance i is number i x n + k,
    /// counted along rows, then down, then by layer.
    pub fn texture(texture: &Texture, layout: Layout, len: usize) -> Result<Self> {
        layout.validate()?;
        let (wanted, given) = (Format::Rgba32Float, texture.format());
        if given.as_numeric(wanted.numeric()) != Some(wanted) || texture.shape() == Shape::Volume {
            return Err(Error::WrongTexture { what: "a data texture", wanted, given });
        }
        let room = texture.texel_count() / layout.texels() as u64;
        within_limit("the number of instances in this data texture", len as u64, room)?;
        Self::new(Memory::Texture(texture.clone()), layout, len)
    }

    pub(crate) fn new(memory: Memory, layout: Layout, len: usize) -> Result<Self> {
        let mut source = Self { memory, layout, len: 0 };
        within_limit("the number of instances in a batch", len as u64, source.most_instances())?;
        source.len = len as u32;
        Ok(source)
    }

    pub(crate) fn most_instances(&self) -> u64 {
        MOST_WORDS / u64::from(self.stride_words())
    }

    /// The distance between instances, in words.
    pub(crate) fn stride_words(&self) -> u32 {
        match self.memory {
            Memory::Buffer(_) => self.layout.stride() as u32 / 4,
            Memory::Texture(_) => self.layout.texels() as u32 * 4,
        }
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        match &self.memory {
            Memory::Buffer(buffer) => buffer.gpu(),
            Memory::Texture(texture) => texture.gpu(),
        }
    }
}
