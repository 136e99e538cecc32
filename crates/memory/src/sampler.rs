use std::collections::HashMap;
use std::convert::Infallible;

use ash::vk;
use massdraw_device::Device;
use parking_lot::Mutex;

use crate::Result;

/// How a sampler reads between texels or between mip levels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Filter {
    /// Takes the nearest.
    Nearest,
    /// Blends the neighbours.
    #[default]
    Linear,
}

/// What a sampler reads outside 0..1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The texture again, mirrored each time.
    Mirror,
    /// The texel at the edge.
    Clamp,
}

/// What sampler to make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct SamplerDesc {
    /// The filter between texels.
    pub filter: Filter,
    /// The filter between mip levels.
    pub mip_filter: Filter,
    /// The wrap mode along each axis.
    pub wrap: [Wrap; 3],
}

/// A way of reading textures. Equal descriptions share one Vulkan sampler.
#[derive(Clone)]
pub struct Sampler {
    device: Device,
    raw: vk::Sampler,
    desc: SamplerDesc,
}

impl Sampler {
    /// The device's sampler for `desc`.
    pub fn new(device: &Device, desc: SamplerDesc) -> Result<Self> {
        let Ok(cache) = device.shared(|| {
            Ok::<_, Infallible>(Cache { device: device.raw().clone(), samplers: Mutex::default() })
        });
        let mut samplers = cache.samplers.lock();
        let raw = samplers.get(&desc).copied().map_or_else(|| create(device, desc), Ok)?;
        samplers.insert(desc, raw);
        Ok(Self { device: device.clone(), raw, desc })
    }

    /// The sampler's device.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// What the sampler was made from.
    pub fn desc(&self) -> SamplerDesc {
        self.desc
    }

    /// The Vulkan sampler, which lives as long as the device.
    pub fn raw(&self) -> vk::Sampler {
        self.raw
    }
}

struct Cache {
    device: ash::Device,
    samplers: Mutex<HashMap<SamplerDesc, vk::Sampler>>,
}

impl Drop for Cache {
    fn drop(&mut self) {
        for sampler in self.samplers.get_mut().values() {
            // SAFETY: the device drops its shared values when it is idle, just before itself.
            unsafe { self.device.destroy_sampler(*sampler, None) };
        }
    }
}

fn create(device: &Device, desc: SamplerDesc) -> Result<vk::Sampler> {
    let filter = match desc.filter {
        Filter::Nearest => vk::Filter::NEAREST,
        Filter::Linear => vk::Filter::LINEAR,
    };
    let [u, v, w] = desc.wrap.map(|wrap| match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    });
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(match desc.mip_filter {
            Filter::Nearest => vk::SamplerMipmapMode::NEAREST,
            Filter::Linear => vk::SamplerMipmapMode::LINEAR,
        })
        .address_mode_u(u)
        .address_mode_v(v)
        .address_mode_w(w)
        .max_lod(vk::LOD_CLAMP_NONE);
    // SAFETY: `info` uses no optional feature.
    Ok(device.create(|raw| unsafe { raw.create_sampler(&info, None) })?)
}
