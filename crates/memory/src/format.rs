use ash::vk;

/// The kind of number that a shader gets from a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Numeric {
    /// Floats, which normalised formats also give.
    Float,
    /// Unsigned integers.
    Uint,
    /// Signed integers.
    Int,
}

macro_rules! formats {
    ($($name:ident = $raw:ident, $bytes:literal, $channels:literal, $numeric:ident;)*) => {
        /// The layout of a texel. Eight-bit channels are normalised to 0..1.
        ///
        /// A stencil is never read or written, and counts in no size.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = concat!("`VK_FORMAT_", stringify!($raw), "`")] $name,)*
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Vulkan's name for the format.
            pub fn raw(self) -> vk::Format {
                match self { $(Self::$name => vk::Format::$raw,)* }
            }

            /// The size of a texel, or of a block of texels if the format is compressed.
            pub fn block_bytes(self) -> u32 {
                match self { $(Self::$name => $bytes,)* }
            }

            /// The number of channels.
            pub fn channels(self) -> u32 {
                match self { $(Self::$name => $channels,)* }
            }

            /// The kind of number that shaders get.
            pub fn numeric(self) -> Numeric {
                match self { $(Self::$name => Numeric::$numeric,)* }
            }
        }
    };
}

formats! {
    R8 = R8_UNORM, 1, 1, Float;
    Rg8 = R8G8_UNORM, 2, 2, Float;
    Rgba8 = R8G8B8A8_UNORM, 4, 4, Float;
    Rgba8Srgb = R8G8B8A8_SRGB, 4, 4, Float;
    Bgra8 = B8G8R8A8_UNORM, 4, 4, Float;
    Bgra8Srgb = B8G8R8A8_SRGB, 4, 4, Float;
    Rgb10A2 = A2B10G10R10_UNORM_PACK32, 4, 4, Float;
    Rg11B10Float = B10G11R11_UFLOAT_PACK32, 4, 3, Float;
    R16Float = R16_SFLOAT, 2, 1, Float;
    Rg16Float = R16G16_SFLOAT, 4, 2, Float;
    Rgba16Float = R16G16B16A16_SFLOAT, 8, 4, Float;
    R32Float = R32_SFLOAT, 4, 1, Float;
    Rg32Float = R32G32_SFLOAT, 8, 2, Float;
    Rgba32Float = R32G32B32A32_SFLOAT, 16, 4, Float;
    R32Uint = R32_UINT, 4, 1, Uint;
    Rg32Uint = R32G32_UINT, 8, 2, Uint;
    Rgba32Uint = R32G32B32A32_UINT, 16, 4, Uint;
    R32Int = R32_SINT, 4, 1, Int;
    Rg32Int = R32G32_SINT, 8, 2, Int;
    Rgba32Int = R32G32B32A32_SINT, 16, 4, Int;
    Depth16 = D16_UNORM, 2, 1, Float;
    Depth24Stencil8 = D24_UNORM_S8_UINT, 4, 1, Float;
    Depth32 = D32_SFLOAT, 4, 1, Float;
    Depth32Stencil8 = D32_SFLOAT_S8_UINT, 4, 1, Float;
    Bc1 = BC1_RGBA_UNORM_BLOCK, 8, 4, Float;
    Bc1Srgb = BC1_RGBA_SRGB_BLOCK, 8, 4, Float;
    Bc3 = BC3_UNORM_BLOCK, 16, 4, Float;
    Bc3Srgb = BC3_SRGB_BLOCK, 16, 4, Float;
    Bc7 = BC7_UNORM_BLOCK, 16, 4, Float;
    Bc7Srgb = BC7_SRGB_BLOCK, 16, 4, Float;
}

impl Format {
    /// The format that Vulkan calls `raw`, if it is one of these.
    pub fn from_raw(raw: vk::Format) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.raw() == raw)
    }

    /// Whether the format holds depth, and not colour.
    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth16 | Self::Depth32) || self.has_stencil()
    }

    pub(crate) fn has_stencil(self) -> bool {
        matches!(self, Self::Depth24Stencil8 | Self::Depth32Stencil8)
    }

    /// The edge of a block in texels: 4 if the format is compressed, else 1.
    pub fn block_edge(self) -> u32 {
        if matches!(self.without_srgb(), Self::Bc1 | Self::Bc3 | Self::Bc7) { 4 } else { 1 }
    }

    /// The format with the same bits and no sRGB curve.
    pub fn without_srgb(self) -> Self {
        match self {
            Self::Rgba8Srgb => Self::Rgba8,
            Self::Bgra8Srgb => Self::Bgra8,
            Self::Bc1Srgb => Self::Bc1,
            Self::Bc3Srgb => Self::Bc3,
            Self::Bc7Srgb => Self::Bc7,
            other => other,
        }
    }

    /// The format that gives shaders `numeric` from the same channels: this one, or for 32-bit
    /// channels their bits as another kind of number.
    pub fn as_numeric(self, numeric: Numeric) -> Option<Self> {
        if self.numeric() == numeric {
            return Some(self);
        }
        let words = |it: Self| {
            (it.is_plain() && it.block_bytes() == 4 * it.channels()).then_some(it.channels())
        };
        let wanted = words(self)?;
        Self::ALL.iter().copied().find(|&it| it.numeric() == numeric && words(it) == Some(wanted))
    }

    /// `value` as Vulkan takes it to clear this format. A depth is the first component.
    pub fn clear_value(self, value: [f32; 4]) -> vk::ClearValue {
        if self.is_depth() {
            let depth = if value[0] > 0.0 { value[0].min(1.0) } else { 0.0 };
            return vk::ClearValue {
                depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 },
            };
        }
        let color = match self.numeric() {
            Numeric::Float => vk::ClearColorValue { float32: value },
            Numeric::Uint => vk::ClearColorValue { uint32: value.map(|it| it as u32) },
            Numeric::Int => vk::ClearColorValue { int32: value.map(|it| it as i32) },
        };
        vk::ClearValue { color }
    }

    /// Whether the format is uncompressed colour.
    pub(crate) fn is_plain(self) -> bool {
        self.block_edge() == 1 && !self.is_depth()
    }

    /// The part of an image that holds the format: colour or depth.
    pub fn aspect(self) -> vk::ImageAspectFlags {
        if self.is_depth() { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    /// The bytes that `size` texels take, tightly packed.
    pub(crate) fn bytes_of(self, [width, height, depth]: [u32; 3]) -> u64 {
        let blocks = |texels: u32| u64::from(texels.div_ceil(self.block_edge()));
        blocks(width) * blocks(height) * u64::from(depth) * u64::from(self.block_bytes())
    }
}
