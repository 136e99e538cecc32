//! Draws millions of instances that stay on the GPU.
