//! Compute kernels with Unity's ease, Unity's own .compute files included.

pub mod primitives;
