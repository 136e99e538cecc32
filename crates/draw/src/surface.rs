use std::any::Any;
use std::ffi::CStr;
use std::sync::Arc;

use ash::{khr, vk};
use massdraw_device::Device;
use massdraw_memory::Format;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::{Error, Result, Vsync};

/// A `VkSurfaceKHR`, and the window that it must not outlive.
pub(crate) struct Surface {
    pub raw: vk::SurfaceKHR,
    pub device: Device,
    functions: khr::surface::Instance,
    _window: Box<dyn Any + Send + Sync>,
}

impl Surface {
    pub fn new<W>(device: &Device, window: W) -> Result<Arc<Self>>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        device.require(&[(device.adapter().features.swapchain, "VK_KHR_swapchain")])?;
        let window = Box::new(window);
        let no_handle = |error: raw_window_handle::HandleError| Error::Window(error.to_string());
        let display = window.display_handle().map_err(no_handle)?.as_raw();
        let handle = window.window_handle().map_err(no_handle)?.as_raw();
        for &name in device.check(ash_window::enumerate_required_extensions(display))? {
            // SAFETY: ash-window lists static C strings.
            let name = unsafe { CStr::from_ptr(name) };
            if !device.instance_extensions().contains(&name) {
                return Err(Error::Window(format!("no driver offers {}", name.to_string_lossy())));
            }
        }
        let (entry, instance) = (device.raw_entry(), device.raw_instance());
        // SAFETY: the extensions are enabled, and the handles stay valid while we hold the window.
        let raw = device
            .check(unsafe { ash_window::create_surface(entry, instance, display, handle, None) })?;
        let functions = khr::surface::Instance::new(entry, instance);
        let surface = Self { raw, device: device.clone(), functions, _window: window };
        // SAFETY: the surface and the adapter are of one instance.
        let supported = device.check(unsafe {
            surface.functions.get_physical_device_surface_support(
                device.raw_physical(),
                device.queue_family(),
                raw,
            )
        })?;
        if !supported {
            let name = &device.adapter().name;
            return Err(Error::Window(format!(
                "{name} cannot reach it; name another adapter with MASSDRAW_ADAPTER"
            )));
        }
        Ok(Arc::new(surface))
    }

    pub fn capabilities(&self) -> Result<vk::SurfaceCapabilitiesKHR> {
        let physical = self.device.raw_physical();
        // SAFETY: the adapter supports the surface.
        Ok(self.device.check(unsafe {
            self.functions.get_physical_device_surface_capabilities(physical, self.raw)
        })?)
    }

    /// An sRGB format, so that the window shows the same values as a saved picture.
    pub fn format(&self) -> Result<Format> {
        let physical = self.device.raw_physical();
        // SAFETY: the adapter supports the surface.
        let offered = self.device.check(unsafe {
            self.functions.get_physical_device_surface_formats(physical, self.raw)
        })?;
        let is_offered = |format: &Format| {
            offered.iter().any(|it| {
                it.format == format.raw() && it.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
            })
        };
        let found = [Format::Bgra8Srgb, Format::Rgba8Srgb].into_iter().find(is_offered);
        found.ok_or_else(|| Error::Window("it has no 8-bit sRGB format".to_owned()))
    }

    pub fn present_mode(&self, vsync: Vsync) -> Result<vk::PresentModeKHR> {
        use vk::PresentModeKHR as Mode;
        let physical = self.device.raw_physical();
        // SAFETY: the adapter supports the surface.
        let offered = self.device.check(unsafe {
            self.functions.get_physical_device_surface_present_modes(physical, self.raw)
        })?;
        let unsynced =
            [Mode::IMMEDIATE, Mode::MAILBOX].into_iter().find(|mode| offered.contains(mode));
        Ok(unsynced.filter(|_| vsync == Vsync::Off).unwrap_or(Mode::FIFO))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: each swapchain holds its surface.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
