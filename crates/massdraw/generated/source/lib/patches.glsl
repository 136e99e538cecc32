// The CPU's small edits, as `crates/massdraw/src/scene/patches.rs` uploads them.
#ifndef PATCHES_GLSL
#define PATCHES_GLSL

#extension GL_EXT_buffer_reference : require

layout(local_size_x = 64) in;

layout(buffer_reference, buffer_reference_align = 4) buffer PatchWords { uint at[]; };

layout(push_constant) uniform Push {
    // The `stride` words of each of `count` elements, and then their indices, which all differ.
    PatchWords source;
    PatchWords target;
    uint count;
    uint stride;
} patches;

// Where each thread writes `words` words: this thread's element, and which of its parts.
bool findPatch(uint words, out uint index, out uint part) {
    uint parts = patches.stride / words, number = gl_GlobalInvocationID.x / parts;
    if (number >= patches.count) return false;
    index = patches.source.at[patches.count * patches.stride + number];
    part = gl_GlobalInvocationID.x % parts;
    return true;
}

uint patchedWord(uint words, uint word) {
    return patches.source.at[gl_GlobalInvocationID.x * words + word];
}

#endif
