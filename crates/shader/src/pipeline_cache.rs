//! Keeps what the driver compiled on disk, in one entry for each set of shaders.

use std::convert::Infallible;
use std::sync::Arc;

use ash::vk;
use massdraw_device::Device;
use parking_lot::Mutex;

use crate::cache::CacheKey;
use crate::{DiskCache, Interface, Result};

impl DiskCache {
    /// Keeps the pipelines that `device` makes from now on here, in place of the default cache.
    pub fn use_for_pipelines(self, device: &Device) {
        *disk_of(device).lock() = self;
    }
}

fn disk_of(device: &Device) -> Arc<Mutex<DiskCache>> {
    let Ok(disk) = device.shared(|| Ok::<_, Infallible>(Mutex::default()));
    disk
}

pub(crate) struct PipelineCache<'a> {
    pub raw: vk::PipelineCache,
    device: &'a Device,
    disk: DiskCache,
    key: CacheKey,
    stored_bytes: usize,
}

impl<'a> PipelineCache<'a> {
    pub fn open(interface: &'a Interface) -> Result<Self> {
        let device = &interface.device;
        // SAFETY: the physical device is of this instance.
        let driver =
            unsafe { device.raw_instance().get_physical_device_properties(device.raw_physical()) };
        let ids = [driver.vendor_id, driver.device_id, driver.driver_version];
        let mut parts = vec![bytemuck::cast_slice(&ids), &driver.pipeline_cache_uuid[..]];
        parts.extend(interface.shaders.iter().map(|shader| &shader.0.hash.as_bytes()[..]));

        let (disk, key) = (disk_of(device).lock().clone(), CacheKey::new(&parts));
        let stored = disk.get(key).unwrap_or_default();
        let info = vk::PipelineCacheCreateInfo::default().initial_data(&stored);
        // SAFETY: the data is empty, or its checksum shows it to be what this driver gave us.
        let raw = device.create(|raw| unsafe { raw.create_pipeline_cache(&info, None) })?;
        Ok(Self { raw, device, disk, key, stored_bytes: stored.len() })
    }

    pub fn save(&self) {
        // SAFETY: the cache is live, and of this device.
        let data = unsafe { self.device.raw().get_pipeline_cache_data(self.raw) };
        if let Some(data) = data.ok().filter(|data| data.len() != self.stored_bytes) {
            self.disk.put(self.key, &data);
        }
    }
}

impl Drop for PipelineCache<'_> {
    fn drop(&mut self) {
        // SAFETY: a pipeline does not need its cache once it is made.
        unsafe { self.device.raw().destroy_pipeline_cache(self.raw, None) };
    }
}
