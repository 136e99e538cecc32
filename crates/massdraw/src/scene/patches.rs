//! New values for scattered elements of an array, which go up together and a kernel puts in place.
//! A copy command for each would cost the CPU and the GPU a microsecond apiece.

use massdraw_compute::ComputePipeline;

use crate::programs::BuiltIn;
use crate::source::Memory;
use crate::{Buffer, Format, Result};

/// Each element has the same number of words.
#[derive(Default)]
pub(super) struct Patches {
    /// Each one's index, above its place in `words`.
    order: Vec<u64>,
    words: Vec<u32>,
}

impl Patches {
    /// The zeroed words of element `index`, to fill in.
    pub fn add(&mut self, index: u32, words: usize) -> &mut [u32] {
        let start = self.words.len();
        self.order.push(u64::from(index) << 32 | start as u64);
        self.words.resize(start + words, 0);
        &mut self.words[start..]
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }
}

/// The kernels for buffers and for textures, each made on first use.
#[derive(Default)]
pub(super) struct Patcher([Option<ComputePipeline>; 2]);

impl Patcher {
    /// Writes the newest value of each element, as an edit. If that fails, the patches stay.
    pub fn apply(&mut self, patches: &mut Patches, target: &Memory) -> Result<()> {
        let Patches { order, words } = patches;
        let Some(stride) = words.len().checked_div(order.len()) else { return Ok(()) };
        order.sort_unstable();
        let newest = || order.chunk_by(|a, b| a >> 32 == b >> 32).map(|same| same[same.len() - 1]);
        let mut source = Vec::with_capacity(words.len() + order.len());
        newest().for_each(|it| source.extend_from_slice(&words[it as u32 as usize..][..stride]));
        let count = source.len() / stride;
        source.extend(newest().map(|it| (it >> 32) as u32));

        let (gpu, program, known, words_per_thread) = match target {
            Memory::Buffer(it) => (it.gpu(), BuiltIn::PatchBuffer, &mut self.0[0], 1),
            Memory::Texture(it) => (it.gpu(), BuiltIn::PatchTexture, &mut self.0[1], 4),
        };
        let pipeline = match known {
            Some(pipeline) => pipeline,
            None => known.insert(ComputePipeline::new(gpu, &program.shader()?)?.named("Patch")),
        };
        let mut bindings = pipeline.bindings();
        match target {
            Memory::Buffer(buffer) => bindings.bind("target", buffer)?,
            Memory::Texture(it) => {
                bindings.bind("data_texture", it.reinterpret(Format::Rgba32Uint)?)?
            }
        };
        bindings.bind("source", Buffer::from_slice(gpu, &source)?)?;
        bindings.set("count", count as u32)?.set("stride", stride as u32)?;
        let groups =
            ((count * stride / words_per_thread) as u32).div_ceil(pipeline.group_size()[0]);
        pipeline.dispatch_as_edit(gpu, &bindings, [groups, 1, 1])?;
        *patches = Patches::default();
        Ok(())
    }
}
