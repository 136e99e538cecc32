//! Vulkan adapter choice, queue, command recording, timers and validation.
