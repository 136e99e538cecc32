//! Checks a resource against its declaration, and describes it to Vulkan.

use ash::vk;
use massdraw_device::{Device, Recording};
use massdraw_memory::{
    BufferRange, Filter, Numeric, Sampler, SamplerDesc, Shape, Texture, TextureUse,
};

use crate::{Declaration, DeclarationKind, Error, Resource, Result};

#[derive(Clone, Copy)]
pub(crate) enum Descriptor {
    Buffer(vk::DescriptorBufferInfo),
    Image(vk::DescriptorImageInfo),
}

impl PartialEq for Descriptor {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Buffer(a), Self::Buffer(b)) => {
                (a.buffer, a.offset, a.range) == (b.buffer, b.offset, b.range)
            }
            (Self::Image(a), Self::Image(b)) => {
                (a.image_view, a.sampler) == (b.image_view, b.sampler)
            }
            _ => false,
        }
    }
}

impl Descriptor {
    pub fn new(device: &Device, declaration: &Declaration, resource: &Resource) -> Result<Self> {
        if let (
            Resource::NoTexture,
            DeclarationKind::Texture { with_sampler: false, .. }
            | DeclarationKind::StorageTexture { .. },
        ) = (resource, &declaration.kind)
        {
            return Ok(Self::Image(vk::DescriptorImageInfo::default()));
        }
        device.require_same(resource.device().unwrap_or(device))?;
        let (name, limits) = (declaration.name(), &device.limits().core);
        let buffer = |range: &BufferRange, limit: u32, multiple: u64| {
            Error::check_limit(|| format!("the size of `{name}` in bytes"), range.size(), limit)?;
            if range.size() > 0 && !range.offset().is_multiple_of(multiple) {
                return Err(Error::Misaligned {
                    name: name.to_owned(),
                    offset: range.offset(),
                    multiple,
                });
            }
            Ok(Self::of_range(range))
        };
        let mismatch = || Error::WrongResource {
            name: name.to_owned(),
            wanted: declaration.kind.describe(),
            given: resource.describe(),
        };
        let view = |texture: &Texture, usage, shape, numeric| {
            let format = texture.format();
            let format = if usage == TextureUse::Storage { format.without_srgb() } else { format };
            let shape_fits =
                shape == texture.shape() || (shape, texture.shape()) == (Shape::Array, Shape::Flat);
            let format = format.as_numeric(numeric).filter(|_| shape_fits).ok_or_else(mismatch)?;
            let image_view = texture.reinterpret(format)?.raw_view(usage, shape)?;
            Ok::<_, Error>(
                vk::DescriptorImageInfo::default()
                    .image_view(image_view)
                    .image_layout(vk::ImageLayout::GENERAL),
            )
        };
        match (&declaration.kind, resource) {
            (DeclarationKind::Buffer(ty), Resource::Buffer { range, stride, as_words }) => {
                match (ty.stride(), *stride) {
                    (Some(shader), Some(rust)) if shader != rust && !(*as_words && shader == 4) => {
                        Err(Error::WrongStride { name: name.to_owned(), shader, rust })
                    }
                    _ => buffer(
                        range,
                        limits.max_storage_buffer_range,
                        limits.min_storage_buffer_offset_alignment,
                    ),
                }
            }
            (DeclarationKind::Uniforms(_), Resource::Buffer { range, .. }) => buffer(
                range,
                limits.max_uniform_buffer_range,
                limits.min_uniform_buffer_offset_alignment,
            ),
            (
                &DeclarationKind::Texture { shape, numeric, with_sampler },
                Resource::Texture(texture, sampler),
            ) => {
                let info = view(texture, TextureUse::Sampling, shape, numeric)?;
                let sampler = with_sampler
                    .then(|| sampler_for(texture, sampler.as_ref(), numeric))
                    .transpose()?;
                Ok(Self::Image(info.sampler(sampler.unwrap_or_default())))
            }
            (
                &DeclarationKind::StorageTexture { shape, numeric },
                Resource::Texture(texture, _),
            ) => view(texture, TextureUse::Storage, shape, numeric).map(Self::Image),
            (DeclarationKind::Sampler, Resource::Sampler(sampler)) => {
                Ok(Self::of_sampler(sampler.raw()))
            }
            _ => Err(mismatch()),
        }
    }

    pub fn of_sampler(sampler: vk::Sampler) -> Self {
        Self::Image(vk::DescriptorImageInfo::default().sampler(sampler))
    }

    /// Robust access keeps shaders within the range. An empty one is a null descriptor.
    pub fn of_range(range: &BufferRange) -> Self {
        Self::Buffer(match range.size() {
            0 => vk::DescriptorBufferInfo::default().range(vk::WHOLE_SIZE),
            size => vk::DescriptorBufferInfo {
                buffer: range.raw(),
                offset: range.offset(),
                range: size,
            },
        })
    }
}

pub(crate) fn sampler_for(
    texture: &Texture,
    chosen: Option<&Sampler>,
    numeric: Numeric,
) -> Result<vk::Sampler> {
    let filterable = texture
        .reinterpret(texture.format().as_numeric(numeric).unwrap_or(texture.format()))?
        .require(TextureUse::Filtering);
    let Some(sampler) = chosen else {
        let filter = if filterable.is_ok() { Filter::Linear } else { Filter::Nearest };
        let desc = SamplerDesc { filter, mip_filter: filter, ..SamplerDesc::default() };
        return Ok(Sampler::new(texture.gpu(), desc)?.raw());
    };
    texture.gpu().require_same(sampler.device())?;
    if [sampler.desc().filter, sampler.desc().mip_filter].contains(&Filter::Linear) {
        filterable?;
    }
    Ok(sampler.raw())
}

impl Resource {
    fn device(&self) -> Option<&Device> {
        match self {
            Self::Buffer { range, .. } => Some(range.device()),
            Self::Texture(texture, _) => Some(texture.gpu()),
            Self::Sampler(sampler) => Some(sampler.device()),
            Self::NoTexture => None,
        }
    }

    pub(crate) fn keep_in(&self, recording: &mut Recording) -> Result<()> {
        match self {
            Self::Buffer { range, .. } => range.keep_in(recording)?,
            Self::Texture(texture, _) => texture.keep_in(recording)?,
            Self::Sampler(_) | Self::NoTexture => {}
        }
        Ok(())
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Buffer { .. } => "a buffer".to_owned(),
            Self::Texture(it, _) => format!("a {:?} texture of {:?}", it.shape(), it.format()),
            Self::Sampler(_) => "a sampler".to_owned(),
            Self::NoTexture => "no texture".to_owned(),
        }
    }
}

impl DeclarationKind {
    fn describe(&self) -> String {
        match self {
            Self::Buffer(_) => "a buffer".to_owned(),
            Self::Uniforms(_) => "a block of uniforms".to_owned(),
            Self::Texture { shape, numeric, .. } | Self::StorageTexture { shape, numeric } => {
                format!("a {shape:?} texture of {numeric:?}")
            }
            Self::Sampler => "a sampler".to_owned(),
        }
    }
}
