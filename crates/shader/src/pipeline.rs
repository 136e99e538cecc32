use std::ffi::{CStr, CString};
use std::sync::{Arc, OnceLock};

use ash::vk;

use crate::pipeline_cache::PipelineCache;
use crate::{Interface, Result};

/// An owned `VkPipeline` of either kind.
pub struct Pipeline {
    pub(crate) raw: vk::Pipeline,
    pub(crate) bind_point: vk::PipelineBindPoint,
    interface: Arc<Interface>,
    label: OnceLock<CString>,
}

impl Pipeline {
    /// Takes ownership of the one pipeline that `create` makes, through the cache that it is given.
    ///
    /// # Safety
    ///
    /// The pipeline is made on the interface's device, with its layout, for `bind_point`.
    pub unsafe fn create(
        interface: &Arc<Interface>,
        bind_point: vk::PipelineBindPoint,
        create: impl FnOnce(
            vk::PipelineCache,
        ) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<Arc<Self>> {
        let cache = PipelineCache::open(interface)?;
        let raw = interface.device.create(|_| create(cache.raw).map_err(|(_, error)| error))?[0];
        cache.save();
        Ok(Arc::new(Self { raw, bind_point, interface: interface.clone(), label: OnceLock::new() }))
    }

    /// What the pipeline's shaders declare.
    pub fn interface(&self) -> &Arc<Interface> {
        &self.interface
    }

    /// Names the pipeline for debuggers. The first name stays.
    pub fn set_name(&self, name: impl std::fmt::Display) {
        let device = &self.interface.device;
        if device.label(&name).is_some_and(|label| self.label.set(label).is_ok()) {
            // SAFETY: the pipeline is live, and of this device.
            unsafe { device.name_object(self.raw, name) };
        }
    }

    /// The name, if it has one and a debugger listens.
    pub fn label(&self) -> Option<&CStr> {
        self.label.get().map(CString::as_c_str)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: recordings that use the pipeline hold it until they have run.
        unsafe { self.interface.device.raw().destroy_pipeline(self.raw, None) };
    }
}
