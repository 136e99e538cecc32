//! Vulkan graphics pipelines, passes, direct and indirect draws, and the swapchain.
