use std::any::Any;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use massdraw_device::Device;
use parking_lot::Mutex;

use crate::allocator::Allocation;
use crate::error::within_limit;
use crate::{Error, Format, Result, Shape, TextureDesc, TextureUse};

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
