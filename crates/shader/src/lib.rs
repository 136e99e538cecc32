//! SPIR-V reflection, binding by name, and compilation of GLSL and Unity HLSL.
