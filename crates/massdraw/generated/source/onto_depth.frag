#version 460
// Hands the depth of what a view drew to another renderer's depth test.
#include "lib/keys.glsl"

// What was drawn in order and writes depth is here alone. It reads as 0 if there is none.
layout(binding = 9) uniform texture2D hardware_depth;
layout(push_constant) uniform Push {
    uvec2 target_size;
    uint reversed;
};

void main() {
    ivec2 pixel = ivec2(min(scaledPixel(uvec2(gl_FragCoord.xy), target_size, frame.size), frame.size - 1));
    uint at = pixelNumber(pixel);
    float depth = texelFetch(hardware_depth, pixel, 0).r;
    if (ownerOf(at) != NONE) depth = max(depth, depthOfCode(keyDepth(frame.keys.at[at])));
    if (depth == 0.0) discard;
    gl_FragDepth = reversed != 0 ? depth : 1.0 - depth;
}
