use std::any::Any;
use std::sync::Arc;

use ash::vk;
use massdraw_device::{Commands, Gpu, Recording};

use crate::image::{Image, ViewKey};
use crate::{Error, Format, Result, Shape, TextureDesc, TextureUse};

/// An image in GPU memory, or a view of one. Clones share the memory.
///
/// A texture serves for every use that its format allows. Texel (0, 0) is at the top left.
#[derive(Clone)]
pub struct Texture {
    pub(crate) gpu: Gpu,
    pub(crate) image: Arc<Image>,
    pub(crate) first_level: u32,
    format: Format,
    levels: u32,
}

impl Texture {
    /// A texture of zeros. One in a compressed format starts with arbitrary texels.
    pub fn new(gpu: &Gpu, desc: TextureDesc) -> Result<Self> {
        let texture = Self::whole(gpu, Image::allocate(gpu, desc)?)
            .named(format_args!("{:?} {:?}", desc.format, desc.size));
        gpu.initialise(desc.format.bytes_of(desc.size), |recording| {
            // SAFETY: the image is new.
            unsafe {
                texture.change_layout(
                    recording,
                    vk::ImageLayout::UNDEFINED,
                    vk::ImageLayout::GENERAL,
                )
            }?;
            if desc.format.block_edge() == 1 {
                texture.record_clear(recording, [0.0; 4])
            } else {
                Ok(())
            }
        })?;
        Ok(texture)
    }

    /// Wraps an image that someone else owns, and that massdraw never destroys. `owner` is dropped
    /// once the GPU is done with the texture.
    ///
    /// # Safety
    ///
    /// `raw` is of this device and queue family, with one sample and optimal tiling. It matches
    /// `desc` and `usage`, and lives as long as `owner`, which holds no `Gpu`. The texture is used
    /// only between [`take_over`](Self::take_over) and [`hand_back`](Self::hand_back), or while
    /// the image is otherwise in the `GENERAL` layout.
    pub unsafe fn from_raw(
        gpu: &Gpu,
        raw: vk::Image,
        desc: TextureDesc,
        usage: vk::ImageUsageFlags,
        owner: Arc<dyn Any + Send + Sync>,
    ) -> Self {
        Self::whole(gpu, Image::borrowed(gpu, raw, desc, usage, owner))
    }

    /// Records a change from the owner's `layout` to the one in which textures are used.
    ///
    /// # Safety
    ///
    /// The image is in `layout` when this runs, or that is `UNDEFINED`, which discards its texels.
    pub unsafe fn take_over(&self, commands: &mut Commands, layout: vk::ImageLayout) -> Result<()> {
        // SAFETY: the caller vouches for the layout.
        unsafe { self.change_layout(commands.recording()?, layout, vk::ImageLayout::GENERAL) }
    }

    /// Records a change to the `layout` in which the image's owner goes on.
    ///
    /// # Safety
    ///
    /// The image's usage allows `layout`. The texture is taken over again before its next use.
    pub unsafe fn hand_back(&self, commands: &mut Commands, layout: vk::ImageLayout) -> Result<()> {
        // SAFETY: a texture in use is in `GENERAL`, and the caller vouches for the rest.
        unsafe { self.change_layout(commands.recording()?, vk::ImageLayout::GENERAL, layout) }
    }

    /// Names the image, for debuggers such as RenderDoc.
    pub fn named(self, name: impl std::fmt::Display) -> Self {
        // SAFETY: the image is live, and of this device.
        unsafe { self.gpu.name_object(self.raw(), name) };
        self
    }

    fn whole(gpu: &Gpu, image: Image) -> Self {
        let TextureDesc { format, levels, .. } = image.desc;
        Self { gpu: gpu.clone(), image: Arc::new(image), first_level: 0, format, levels }
    }

    /// The GPU that holds the texture.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The layout of a texel.
    pub fn format(&self) -> Format {
        self.format
    }

    /// How the texels are arranged.
    pub fn shape(&self) -> Shape {
        self.image.desc.shape
    }

    /// Width, height, and the number of layers or the depth, of the largest mip level.
    pub fn size(&self) -> [u32; 3] {
        self.image.desc.level_size(self.first_level)
    }

    /// The number of texels in the largest mip level, over all layers.
    pub fn texel_count(&self) -> u64 {
        self.size().map(u64::from).iter().product()
    }

    /// The number of mip levels.
    pub fn levels(&self) -> u32 {
        self.levels
    }

    /// The Vulkan image, which stays in the `GENERAL` layout.
    pub fn raw(&self) -> vk::Image {
        self.image.raw
    }

    /// One mip level, sharing its memory.
    pub fn level(&self, level: u32) -> Result<Self> {
        if level >= self.levels {
            let (start, len) = (level as usize, self.levels as usize);
            return Err(Error::OutOfRange { start, end: start + 1, len });
        }
        Ok(Self { first_level: self.first_level + level, levels: 1, ..self.clone() })
    }

    /// The same bits in another uncompressed format with texels of the same size.
    pub fn reinterpret(&self, format: Format) -> Result<Self> {
        let same_size = format.is_plain() && format.block_bytes() == self.format.block_bytes();
        if format != self.format && !(self.image.mutable && same_size) {
            return Err(Error::IncompatibleFormats { from: self.format, to: format });
        }
        Ok(Self { format, ..self.clone() })
    }

    /// Fails unless the device can use this texture for `usage`.
    pub fn require(&self, usage: TextureUse) -> Result<()> {
        match usage.supported_usage(&self.gpu, self.format) {
            Some(needs) if self.image.usage.contains(needs) => Ok(()),
            Some(needs) if !self.image.is_ours() => Err(Error::MissingUsage(needs)),
            _ => Err(Error::UnsupportedUse { format: self.format, usage }),
        }
    }

    /// A Vulkan view for `usage`, which lives as long as the texture's memory.
    ///
    /// A flat texture may be seen as an array, and an array's first layer as flat. Only sampling
    /// sees more than the largest mip level.
    pub fn raw_view(&self, usage: TextureUse, shape: Shape) -> Result<vk::ImageView> {
        let sampled = matches!(usage, TextureUse::Sampling | TextureUse::Filtering);
        let key = ViewKey {
            format: self.format,
            shape,
            first_level: self.first_level,
            levels: if sampled { self.levels } else { 1 },
            usage: usage.usage(self.format),
        };
        self.image.view(key, || {
            let other_dimension = (shape == Shape::Volume) != (self.shape() == Shape::Volume);
            if other_dimension || usage == TextureUse::Blitting {
                return Err(Error::UnsupportedUse { format: self.format, usage });
            }
            self.require(usage)
        })
    }

    /// Checks that `recording` is of the same device, and keeps the texture until it has run.
    pub fn keep_in(&self, recording: &mut Recording) -> Result<(), massdraw_device::Error> {
        recording.device().require_same(&self.image.device)?;
        recording.keep(self.image.clone());
        Ok(())
    }

    /// Records a fill of every level with `value`: linear colour, integers, or a depth first.
    pub fn clear(&self, commands: &mut Commands, value: [f32; 4]) -> Result<()> {
        self.require_own_format()?;
        if self.format.block_edge() != 1 {
            return Err(Error::UnsupportedUse { format: self.format, usage: TextureUse::Drawing });
        }
        self.record_clear(commands.step()?, value)
    }

    /// Records a change of layout, which is also a barrier for this texture.
    ///
    /// # Safety
    ///
    /// The texture is in `from`, or that is `UNDEFINED`. It is back in `GENERAL` before its next use.
    unsafe fn change_layout(
        &self,
        recording: &mut Recording,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) -> Result<()> {
        self.keep_in(recording)?;
        let mut range = self.image.subresources(self.first_level, self.levels);
        if self.format.has_stencil() {
            range.aspect_mask |= vk::ImageAspectFlags::STENCIL;
        }
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .dst_access_mask(vk::AccessFlags2::MEMORY_READ | vk::AccessFlags2::MEMORY_WRITE)
            .old_layout(from)
            .new_layout(to)
            .image(self.raw())
            .subresource_range(range)];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        // SAFETY: the image is kept, and the caller vouches for the layouts.
        unsafe { self.gpu.raw().cmd_pipeline_barrier2(recording.raw(), &info) };
        Ok(())
    }

    /// Clears and blits convert by the image's own format, whatever a view says.
    pub(crate) fn require_own_format(&self) -> Result<()> {
        let from = self.image.desc.format;
        if from == self.format {
            Ok(())
        } else {
            Err(Error::IncompatibleFormats { from, to: self.format })
        }
    }

    fn record_clear(&self, recording: &mut Recording, value: [f32; 4]) -> Result<()> {
        self.image.require_usage(vk::ImageUsageFlags::TRANSFER_DST)?;
        self.keep_in(recording)?;
        let (device, layout) = (self.gpu.raw(), vk::ImageLayout::GENERAL);
        let ranges = [self.image.subresources(self.first_level, self.levels)];
        let value = self.format.clear_value(value);
        // SAFETY: the image is kept and uncompressed, and `clear_value` set the field that is read.
        unsafe {
            if self.format.is_depth() {
                let depth = &value.depth_stencil;
                device.cmd_clear_depth_stencil_image(
                    recording.raw(),
                    self.raw(),
                    layout,
                    depth,
                    &ranges,
                );
            } else {
                device.cmd_clear_color_image(
                    recording.raw(),
                    self.raw(),
                    layout,
                    &value.color,
                    &ranges,
                );
            }
        }
        Ok(())
    }
}
