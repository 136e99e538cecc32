use std::any::Any;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use massdraw_device::Device;
use parking_lot::Mutex;

use crate::allocator::Allocation;
use crate::error::within_limit;
use crate::{Error, Format, Result};

/// How a texture's texels are arranged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One 2D image.
    Flat,
    /// Layers of 2D images.
    Array,
    /// A 3D image.
    Volume,
}

/// What a texture is used for. Formats differ in which uses a device allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TextureUse {
    /// Read in shaders.
    Sampling,
    /// Read in shaders through a linear filter.
    Filtering,
    /// Written, or read and written, in shaders.
    Storage,
    /// Drawn into.
    Drawing,
    /// Drawn into with blending.
    Blending,
    /// Scaled or converted, to or from another texture.
    Blitting,
}

/// What texture to make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TextureDesc {
    /// The layout of a texel.
    pub format: Format,
    /// How the texels are arranged.
    pub shape: Shape,
    /// Width, height, and the number of layers or the depth.
    pub size: [u32; 3],
    /// The number of mip levels.
    pub levels: u32,
}

impl TextureDesc {
    /// A 2D texture.
    pub fn flat(format: Format, [width, height]: [u32; 2]) -> Self {
        Self { format, shape: Shape::Flat, size: [width, height, 1], levels: 1 }
    }

    /// An array of 2D textures.
    pub fn array(format: Format, [width, height]: [u32; 2], layers: u32) -> Self {
        Self { format, shape: Shape::Array, size: [width, height, layers], levels: 1 }
    }

    /// A 3D texture.
    pub fn volume(format: Format, size: [u32; 3]) -> Self {
        Self { format, shape: Shape::Volume, size, levels: 1 }
    }

    /// Adds mip levels down to one texel.
    pub fn with_mips(self) -> Self {
        let [width, height, depth] = self.size;
        let depth = if self.shape == Shape::Volume { depth } else { 1 };
        Self { levels: u32::BITS - (width | height | depth).leading_zeros(), ..self }
    }

    pub(crate) fn level_size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|texels| (texels >> level).max(1));
        [width, height, if self.shape == Shape::Volume { depth } else { self.size[2] }]
    }

    fn layers(&self) -> u32 {
        if self.shape == Shape::Volume { 1 } else { self.size[2] }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ViewKey {
    pub format: Format,
    pub shape: Shape,
    pub first_level: u32,
    pub levels: u32,
    pub usage: vk::ImageUsageFlags,
}

/// Who frees an image.
enum Owner {
    Us { _memory: Option<Allocation> },
    Other { _keep_alive: Arc<dyn Any + Send + Sync> },
}

/// A `VkImage` that stays in the `GENERAL` layout, and the views made of it.
pub(crate) struct Image {
    pub device: Device,
    pub raw: vk::Image,
    pub desc: TextureDesc,
    pub usage: vk::ImageUsageFlags,
    pub mutable: bool,
    views: Mutex<Vec<(ViewKey, vk::ImageView)>>,
    owner: Owner,
}

impl Image {
    /// A new image with every use that its format allows. Its layout is still undefined.
    pub fn allocate(device: &Device, desc: TextureDesc) -> Result<Self> {
        let info = creation_info(device, desc)?;
        // SAFETY: `creation_info` checked the request against what the device supports.
        let raw = device.create(|raw| unsafe { raw.create_image(&info, None) })?;
        let mut image = Self::new(device, raw, desc, info.usage, Owner::Us { _memory: None });
        image.mutable = desc.format.is_plain();

        // SAFETY: the image is live.
        let needs = unsafe { device.raw().get_image_memory_requirements(raw) };
        within_limit("a texture's size in bytes", needs.size, device.limits().max_allocation)?;
        let memory = Allocation::new(device, needs, MemoryLocation::GpuOnly, false)?;
        // SAFETY: the memory meets the image's requirements.
        device.check(unsafe {
            device.raw().bind_image_memory(raw, memory.raw.memory(), memory.raw.offset())
        })?;
        image.owner = Owner::Us { _memory: Some(memory) };
        Ok(image)
    }

    pub fn borrowed(
        device: &Device,
        raw: vk::Image,
        desc: TextureDesc,
        usage: vk::ImageUsageFlags,
        owner: Arc<dyn Any + Send + Sync>,
    ) -> Self {
        Self::new(device, raw, desc, usage, Owner::Other { _keep_alive: owner })
    }

    fn new(
        device: &Device,
        raw: vk::Image,
        desc: TextureDesc,
        usage: vk::ImageUsageFlags,
        owner: Owner,
    ) -> Self {
        Self {
            device: device.clone(),
            raw,
            desc,
            usage,
            mutable: false,
            views: Mutex::default(),
            owner,
        }
    }

    /// Fails unless the image was made for `usage`, as one of another's may not be.
    pub fn require_usage(&self, usage: vk::ImageUsageFlags) -> Result<()> {
        if self.usage.contains(usage) { Ok(()) } else { Err(Error::MissingUsage(usage)) }
    }

    pub fn is_ours(&self) -> bool {
        matches!(self.owner, Owner::Us { .. })
    }

    pub fn subresources(&self, first_level: u32, levels: u32) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask: self.desc.format.aspect(),
            base_mip_level: first_level,
            level_count: levels,
            base_array_layer: 0,
            layer_count: self.desc.layers(),
        }
    }

    /// The view for `key`, which lives as long as the image. `check` runs before one is made.
    pub fn view(&self, key: ViewKey, check: impl FnOnce() -> Result<()>) -> Result<vk::ImageView> {
        let mut views = self.views.lock();
        if let Some((_, view)) = views.iter().find(|(known, _)| *known == key) {
            return Ok(*view);
        }
        check()?;
        let mut range = self.subresources(key.first_level, key.levels);
        let view_type = match key.shape {
            Shape::Flat => {
                range.layer_count = 1;
                vk::ImageViewType::TYPE_2D
            }
            Shape::Array => vk::ImageViewType::TYPE_2D_ARRAY,
            Shape::Volume => vk::ImageViewType::TYPE_3D,
        };
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(key.usage);
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(view_type)
            .format(key.format.raw())
            .subresource_range(range)
            .push_next(&mut usage);
        // SAFETY: `Texture` keeps format and levels valid, and `check` covers shape and usage.
        let view = self.device.create(|raw| unsafe { raw.create_image_view(&info, None) })?;
        views.push((key, view));
        Ok(view)
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // SAFETY: recordings that use the image hold it until they have run.
        unsafe {
            for (_, view) in self.views.get_mut() {
                self.device.raw().destroy_image_view(*view, None);
            }
            if self.is_ours() {
                self.device.raw().destroy_image(self.raw, None);
            }
        }
    }
}

impl TextureUse {
    /// Whether `device` allows this use of `format`.
    pub fn is_supported(self, device: &Device, format: Format) -> bool {
        self.supported_usage(device, format).is_some()
    }

    /// The image usage that this use of `format` needs, or `None` if the device lacks it.
    pub(crate) fn supported_usage(
        self,
        device: &Device,
        format: Format,
    ) -> Option<vk::ImageUsageFlags> {
        use vk::FormatFeatureFlags as Feature;
        if format.block_edge() > 1 && !device.adapter().features.block_compression {
            return None;
        }
        let feature = match self {
            Self::Sampling => Feature::SAMPLED_IMAGE,
            Self::Filtering => Feature::SAMPLED_IMAGE_FILTER_LINEAR,
            Self::Storage => Feature::STORAGE_IMAGE,
            Self::Drawing if format.is_depth() => Feature::DEPTH_STENCIL_ATTACHMENT,
            Self::Drawing => Feature::COLOR_ATTACHMENT,
            Self::Blending => Feature::COLOR_ATTACHMENT_BLEND,
            Self::Blitting => Feature::BLIT_SRC | Feature::BLIT_DST,
        };
        // SAFETY: a query about a core format.
        let properties = unsafe {
            device
                .raw_instance()
                .get_physical_device_format_properties(device.raw_physical(), format.raw())
        };
        properties.optimal_tiling_features.contains(feature).then(|| self.usage(format))
    }

    pub(crate) fn usage(self, format: Format) -> vk::ImageUsageFlags {
        use vk::ImageUsageFlags as Usage;
        match self {
            Self::Sampling | Self::Filtering => Usage::SAMPLED,
            Self::Storage => Usage::STORAGE,
            Self::Drawing if format.is_depth() => Usage::DEPTH_STENCIL_ATTACHMENT,
            Self::Drawing | Self::Blending => Usage::COLOR_ATTACHMENT,
            Self::Blitting => Usage::TRANSFER_DST,
        }
    }
}

fn creation_info(device: &Device, desc: TextureDesc) -> Result<vk::ImageCreateInfo<'static>> {
    let TextureDesc { format, shape, size, levels } = desc;
    let stacked_flat = shape == Shape::Flat && size[2] != 1;
    if size.contains(&0) || stacked_flat || !(1..=desc.with_mips().levels).contains(&levels) {
        return Err(Error::BadTexture { size, levels });
    }
    let has_format = format.block_edge() == 1 || device.adapter().features.block_compression;
    device.require(&[(has_format, "textureCompressionBC")])?;
    let volume = shape == Shape::Volume;
    let mut usage = vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
    usage |= vk::ImageUsageFlags::SAMPLED;
    let mut flags = vk::ImageCreateFlags::empty();
    if format.is_plain() {
        // Shaders write an sRGB texture through a view without the curve.
        flags = vk::ImageCreateFlags::MUTABLE_FORMAT | vk::ImageCreateFlags::EXTENDED_USAGE;
        usage |=
            TextureUse::Storage.supported_usage(device, format.without_srgb()).unwrap_or_default();
    }
    if !volume {
        usage |= TextureUse::Drawing.supported_usage(device, format).unwrap_or_default();
    }
    let kind = if volume { vk::ImageType::TYPE_3D } else { vk::ImageType::TYPE_2D };
    // SAFETY: a query with valid arguments.
    let limits = unsafe {
        device.raw_instance().get_physical_device_image_format_properties(
            device.raw_physical(),
            format.raw(),
            kind,
            vk::ImageTiling::OPTIMAL,
            usage,
            flags,
        )
    };
    let limits =
        limits.map_err(|_| Error::UnsupportedUse { format, usage: TextureUse::Sampling })?;
    let extent =
        vk::Extent3D { width: size[0], height: size[1], depth: if volume { size[2] } else { 1 } };
    for (what, size, limit) in [
        ("a texture's width", extent.width, limits.max_extent.width),
        ("a texture's height", extent.height, limits.max_extent.height),
        ("a texture's depth", extent.depth, limits.max_extent.depth),
        ("a texture's layer count", desc.layers(), limits.max_array_layers),
        ("a texture's level count", levels, limits.max_mip_levels),
    ] {
        within_limit(what, size.into(), limit.into())?;
    }
    within_limit(
        "a texture's size in bytes",
        format.bytes_of(size),
        device.limits().max_allocation,
    )?;
    Ok(vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(kind)
        .format(format.raw())
        .extent(extent)
        .mip_levels(levels)
        .array_layers(desc.layers())
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(usage))
}
