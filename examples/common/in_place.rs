//! Draws a kernel's own buffer, under either value of `--storage`.

use massdraw::gpgpu::Kernel;
use massdraw::{BatchId, Buffer, Commands, Instance, ModelId, Scene, Source, Storage};
use massdraw_viewer::Result;

/// A batch that shows a buffer. Append buffers and the neighbour grid cannot be textures, so
/// [`Storage::Texture`] takes a copy, on the GPU.
pub struct InPlace {
    pub batch: BatchId,
    copy: Option<Kernel>,
    texels: usize,
}

impl InPlace {
    pub fn add<T: Instance>(
        scene: &mut Scene,
        storage: Storage,
        model: ModelId,
        buffer: &Buffer<T>,
    ) -> Result<Self> {
        const { assert!(size_of::<T>().is_multiple_of(16), "the copy moves whole texels") };
        let texels = buffer.len() * T::LAYOUT.texels();
        if storage == Storage::Buffer {
            let batch = scene.add_source(model, Source::buffer(buffer, T::LAYOUT)?)?;
            return Ok(Self { batch, copy: None, texels });
        }
        let batch = scene.add_zeroed_batch::<T>(storage, model, buffer.len())?;
        let (text, options) = (include_str!("copy.compute"), storage.kernel_options());
        let mut copy =
            super::compute_shader(scene.gpu(), "copy.compute", text, options)?.kernel("Copy")?;
        copy.set_buffer("Texels", buffer.range())?;
        copy.set_buffer("Instances", scene.instances(batch)?)?;
        Ok(Self { batch: batch.into(), copy: Some(copy), texels })
    }

    /// Call it after kernels have written the buffer.
    pub fn refresh(&mut self, commands: &mut Commands) -> Result {
        if let Some(copy) = &mut self.copy {
            copy.dispatch_threads(commands, self.texels)?;
        }
        Ok(())
    }
}
