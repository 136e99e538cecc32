//! Typed Vulkan buffers, textures and samplers, with upload and readback.
