//! Vulkan compute pipelines, with direct and indirect dispatch.
