//! What a texture is, and what it can be used for.

use ash::vk;
use massdraw_device::Device;

use crate::Format;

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

    pub(crate) fn layers(&self) -> u32 {
        if self.shape == Shape::Volume { 1 } else { self.size[2] }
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
