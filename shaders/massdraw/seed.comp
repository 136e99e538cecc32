#version 460
// Starts the keys from another renderer's depth. A thread per pixel.
#include "lib/keys.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 9) uniform texture2D their_depth;
layout(push_constant) uniform Push { uint reversed; };

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, frame.size))) return;
    float depth = texelFetch(their_depth, ivec2(scaledPixel(pixel, frame.size, textureSize(their_depth, 0))), 0).r;
    frame.keys.at[pixelNumber(ivec2(pixel))] = makeKey(depthCode(reversed != 0 ? depth : 1.0 - depth), 0) & ~UNSHADED;
}
