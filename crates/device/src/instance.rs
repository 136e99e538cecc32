use std::any::Any;
use std::ffi::CStr;
use std::sync::{Arc, LazyLock};

use ash::{ext, khr, vk};
use parking_lot::{Mutex, MutexGuard};

use crate::{Error, Result, ValidationLog};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Enabled where present, so that any `Gpu` can later present to any window, and name its objects.
const OPTIONAL_EXTENSIONS: [&CStr; 9] = [
    ext::debug_utils::NAME,
    khr::surface::NAME,
    khr::xlib_surface::NAME,
    khr::xcb_surface::NAME,
    khr::wayland_surface::NAME,
    khr::win32_surface::NAME,
    khr::android_surface::NAME,
    ext::metal_surface::NAME,
    khr::portability_enumeration::NAME,
];

/// The loader and the validation layer look devices up in lists that they change without a lock.
/// Hold this to make or destroy an instance or a device, and for debug names and labels.
pub(crate) fn lock_loader() -> MutexGuard<'static, ()> {
    static LOADER: Mutex<()> = Mutex::new(());
    LOADER.lock()
}

/// The loader stays for the life of the process: drivers leave threads and exit handlers behind.
fn entry() -> Result<&'static ash::Entry> {
    static ENTRY: LazyLock<Result<ash::Entry>> = LazyLock::new(|| {
        // SAFETY: the system's Vulkan loader is trusted, and is never unloaded.
        unsafe { ash::Entry::load() }.map_err(|error| Error::NoLoader(error.to_string()))
    });
    ENTRY.as_ref().map_err(Clone::clone)
}

/// Makes an instance that is never destroyed, so that the drivers stay loaded too. NVIDIA's does
/// not load again after it has been unloaded some thirty times.
fn hold_drivers(entry: &ash::Entry) {
    static HELD: Mutex<bool> = Mutex::new(false);
    let mut held = HELD.lock();
    // SAFETY: the default asks for nothing. A failure shows again when the real instance is made.
    *held = *held || unsafe { entry.create_instance(&Default::default(), None) }.is_ok();
}

/// A `VkInstance`, with its validation messenger.
pub(crate) struct Instance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub extensions: Vec<&'static CStr>,
    pub log: ValidationLog,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// Set if the instance and its device are not ours.
    owner: Option<Arc<dyn Any + Send + Sync>>,
}

impl Instance {
    pub fn new(validation: bool) -> Result<Self> {
        let (entry, loader) = (entry()?, lock_loader());
        hold_drivers(entry);
        // SAFETY: queries with no preconditions.
        let (version, offered) = unsafe {
            (
                entry.try_enumerate_instance_version()?,
                entry.enumerate_instance_extension_properties(None)?,
            )
        };
        if version < Some(vk::API_VERSION_1_3) {
            let adapter = "the Vulkan loader".to_owned();
            return Err(Error::Unsupported { adapter, lacks: vec!["Vulkan 1.3"] });
        }
        let mut extensions: Vec<_> =
            OPTIONAL_EXTENSIONS.into_iter().filter(|name| lists(&offered, name)).collect();

        let application = vk::ApplicationInfo::default()
            .engine_name(c"massdraw")
            .api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        if extensions.contains(&khr::portability_enumeration::NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ]);
        if validation {
            extensions.retain(|&name| name != ext::debug_utils::NAME);
            extensions.extend([ext::debug_utils::NAME, ext::validation_features::NAME]);
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info.enabled_extension_names(&names), None) }
            .map_err(|error| match error {
                vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
                other => other.into(),
            })?;

        drop(loader);
        let (entry, log) = (entry.clone(), ValidationLog::default());
        let mut instance = Self { entry, raw, extensions, log, messenger: None, owner: None };
        if validation {
            let info = instance.log.messenger_info();
            // SAFETY: the extension is enabled, and `drop` destroys the messenger before the log.
            let made = unsafe { instance.debug_utils().create_debug_utils_messenger(&info, None) };
            instance.messenger = Some(made?);
        }
        Ok(instance)
    }

    pub fn borrowed(
        entry: ash::Entry,
        raw: ash::Instance,
        extensions: Vec<&'static CStr>,
        owner: Arc<dyn Any + Send + Sync>,
    ) -> Self {
        Self {
            entry,
            raw,
            extensions,
            log: ValidationLog::default(),
            messenger: None,
            owner: Some(owner),
        }
    }

    pub fn validates(&self) -> bool {
        self.messenger.is_some()
    }

    pub fn is_ours(&self) -> bool {
        self.owner.is_none()
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let _loader = lock_loader();
        // SAFETY: the device that owns this instance has destroyed all its other children.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            if self.is_ours() {
                self.raw.destroy_instance(None);
            }
        }
    }
}

/// Whether `extensions` holds `name`.
pub(crate) fn lists(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}
