//! Names and labels for debuggers such as RenderDoc, which cost nothing while none listens.

use std::ffi::{CStr, CString};

use ash::ext;
use ash::vk::{self, ToolPurposeFlags as Purpose};

use crate::instance::{Instance, lock_loader};
use crate::{Device, Recording};

pub(crate) struct Names {
    functions: ext::debug_utils::Device,
}

impl Names {
    /// `None` unless a tool that shows names is attached.
    pub fn new(
        instance: &Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
    ) -> Option<Self> {
        if !instance.extensions.contains(&ext::debug_utils::NAME) {
            return None;
        }
        // SAFETY: a query of Vulkan 1.3, into an array of the length that it asked for.
        let tools = unsafe {
            let count = instance.raw.get_physical_device_tool_properties_len(physical).ok()?;
            let mut tools = vec![Default::default(); count];
            instance.raw.get_physical_device_tool_properties(physical, &mut tools).ok()?;
            tools
        };
        let purposes = Purpose::DEBUG_MARKERS_EXT | Purpose::TRACING | Purpose::VALIDATION;
        // Older validation layers do not list themselves.
        let listens =
            instance.validates() || tools.iter().any(|it| it.purposes.intersects(purposes));
        listens.then(|| Self { functions: ext::debug_utils::Device::new(&instance.raw, device) })
    }
}

impl Device {
    /// The text of a name or label, which is made only if a debugger or validation is attached.
    pub fn label(&self, text: impl std::fmt::Display) -> Option<CString> {
        self.names()?;
        CString::new(text.to_string().replace('\0', " ")).ok()
    }

    /// Names an object for debuggers and for validation messages.
    ///
    /// # Safety
    ///
    /// `object` is live, and of this device.
    pub unsafe fn name_object(&self, object: impl vk::Handle, name: impl std::fmt::Display) {
        let Some((names, name)) = self.names().zip(self.label(name)) else { return };
        let info =
            vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
        // It also keeps two threads from naming one object at once.
        let _loader = lock_loader();
        // SAFETY: the caller vouches for the object. A name that is lost does no harm.
        let _ = unsafe { names.functions.set_debug_utils_object_name(&info) };
    }
}

impl Recording {
    /// Shows `label` at this point in a debugger's list of commands.
    pub fn mark(&mut self, label: Option<&CStr>) {
        if let Some((label, names)) = label.zip(self.device().names()) {
            let info = vk::DebugUtilsLabelEXT::default().label_name(label);
            let _loader = lock_loader();
            // SAFETY: the extension is enabled, and the buffer is recording.
            unsafe { names.functions.cmd_insert_debug_utils_label(self.raw(), &info) };
        }
    }

    /// Groups what `record` records under `label`, in a debugger's list of commands.
    pub fn labelled<T>(&mut self, label: Option<&CStr>, record: impl FnOnce(&mut Self) -> T) -> T {
        let Some((label, names)) = label.zip(self.device().names()) else { return record(self) };
        let info = vk::DebugUtilsLabelEXT::default().label_name(label);
        let loader = lock_loader();
        // SAFETY: the extension is enabled, and the buffer is recording.
        unsafe { names.functions.cmd_begin_debug_utils_label(self.raw(), &info) };
        drop(loader);
        let open = OpenLabel(self);
        record(open.0)
    }
}

/// Ends its label on a panic too, since a secondary command buffer must not leave one open.
struct OpenLabel<'a>(&'a mut Recording);

impl Drop for OpenLabel<'_> {
    fn drop(&mut self) {
        if let Some(names) = self.0.device().names() {
            let _loader = lock_loader();
            // SAFETY: `labelled` began a label in this buffer.
            unsafe { names.functions.cmd_end_debug_utils_label(self.0.raw()) };
        }
    }
}
