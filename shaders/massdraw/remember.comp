#version 460
// Marks the instances that owned a pixel in the last frame, for the early phase, and clears the
// keys on the way. A thread per pixel.
#include "lib/keys.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

shared uint owners[gl_WorkGroupSize.y][gl_WorkGroupSize.x];

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy, local = gl_LocalInvocationID.xy;
    uint at = pixelNumber(ivec2(pixel)), owner = NONE;
    if (all(lessThan(pixel, frame.size))) {
        owner = ownerOf(at);
        frame.keys.at[at] = 0;
        if (at == 0) frame.depth_in_use.at[0] = 0;
    }
    owners[local.y][local.x] = owner;
    barrier();
    // One pixel of each patch is enough, which spares large instances a queue of atomics.
    if (owner == NONE || (local.x > 0 && owners[local.y][local.x - 1] == owner)) return;
    if (local.y > 0 && owners[local.y - 1][local.x] == owner) return;
    atomicOr(frame.seen.at[owner >> 5], 1u << (owner & 31));
}
