use std::ffi::c_void;
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;

/// Bounds the log of a program that repeats a fault every frame.
const MOST_MESSAGES: usize = 256;

/// The validation layer's warnings and errors. They are also printed to standard error.
///
/// A log outlives its device, so it also tells what was leaked.
#[derive(Debug, Clone, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// Removes and returns the messages so far.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock())
    }

    /// Describes a messenger that writes here. The log must outlive it.
    pub(crate) fn messenger_info(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(receive))
            .user_data(Arc::as_ptr(&self.0).cast_mut().cast())
    }
}

unsafe extern "system" fn receive(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    log: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid callback data, and `log` is the pointer from `messenger_info`.
    let (text, log) = unsafe { ((*data).message_as_c_str(), &*log.cast::<Mutex<Vec<String>>>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    let mut log = log.lock();
    if log.len() < MOST_MESSAGES {
        eprintln!("vulkan validation: {text}");
        log.push(text);
    }
    vk::FALSE
}
