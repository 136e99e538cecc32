#version 460
// Builds five levels of the depth pyramid above `source`. A group per 32x32 texels of it.
#include "lib/keys.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(push_constant) uniform Push { uint source; };

shared uint farthest[16][16];

void store(uint level, uvec2 texel, uint depth) {
    uvec2 size = levelSize(level);
    if (all(lessThan(texel, size))) frame.pyramid.at[levelStart(level) + texel.y * size.x + texel.x] = depth;
}

// Level 0 is copied from the keys on the way. Texels past the edge hide everything.
uint load(uvec2 texel) {
    uvec2 size = levelSize(source);
    if (any(greaterThanEqual(texel, size))) return NONE;
    uint at = texel.y * size.x + texel.x;
    if (source > 0) return frame.pyramid.at[levelStart(source) + at];
    uint depth = keyDepth(frame.keys.at[at]);
    frame.pyramid.at[at] = depth;
    return depth;
}

void main() {
    uvec2 local = gl_LocalInvocationID.xy, texel = gl_GlobalInvocationID.xy;
    uint depth = min(min(load(2 * texel), load(2 * texel + uvec2(1, 0))),
                     min(load(2 * texel + uvec2(0, 1)), load(2 * texel + 1)));
    store(source + 1, texel, depth);
    farthest[local.y][local.x] = depth;
    for (uint step = 1; step <= 4; step++) {
        barrier();
        uint reach = 1u << (step - 1);
        if (((local.x | local.y) & (2 * reach - 1)) == 0) {
            depth = min(min(depth, farthest[local.y][local.x + reach]),
                        min(farthest[local.y + reach][local.x], farthest[local.y + reach][local.x + reach]));
            farthest[local.y][local.x] = depth;
            store(source + 1 + step, texel >> step, depth);
        }
    }
}
