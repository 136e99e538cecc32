#version 460
// Marks the instances that owned a pixel in the last frame, for the early phase. A thread per pixel.
#include "lib/keys.glsl"

layout(local_size_x = 64, local_size_y = 4) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(frame.size)))) return;
    uint at = pixelNumber(pixel), owner = ownerOf(at);
    // One pixel of each patch is enough, which spares large instances a queue of atomics.
    if (owner == NONE || (pixel.x > 0 && ownerOf(at - 1) == owner)) return;
    if (pixel.y > 0 && ownerOf(at - frame.size.x) == owner) return;
    atomicOr(frame.seen.at[owner >> 5], 1u << (owner & 31));
}
