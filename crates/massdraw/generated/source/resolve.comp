#version 460
// Scales one sample pass to the picture's size, and averages the passes. A thread per pixel.
#include "lib/tables.glsl"
#include "lib/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 9) uniform texture2D canvas;

layout(push_constant) uniform Push {
    // Per pixel, the passes so far as four half floats.
    MutableWords sums;
    uint pass;
    uint passes;
    // Whether the result goes over what the picture holds.
    uint over;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(view_target), canvasSize = textureSize(canvas, 0);
    if (any(greaterThanEqual(pixel, size))) return;

    // A box over the pixel, but at least a texel wide, which makes it bilinear when enlarging.
    vec2 scale = vec2(canvasSize) / vec2(size), reach = 0.5 * max(scale, 1.0);
    vec2 low = (vec2(pixel) + 0.5) * scale - reach, high = low + 2.0 * reach;
    vec4 color = vec4(0.0);
    for (float y = floor(low.y); y < high.y; y++) {
        for (float x = floor(low.x); x < high.x; x++) {
            vec2 overlap = min(vec2(x, y) + 1.0, high) - max(vec2(x, y), low);
            color += overlap.x * overlap.y * texelFetch(canvas, clamp(ivec2(x, y), ivec2(0), canvasSize - 1), 0);
        }
    }
    color /= 4.0 * reach.x * reach.y * float(passes);

    uint at = 2 * (pixel.y * size.x + pixel.x);
    if (pass > 0) color += vec4(unpackHalf2x16(sums.at[at]), unpackHalf2x16(sums.at[at + 1]));
    if (pass + 1 < passes) {
        sums.at[at] = packHalf2x16(color.rg);
        sums.at[at + 1] = packHalf2x16(color.ba);
    } else {
        storePixel(pixel, over != 0 ? color + (1.0 - color.a) * loadPixel(pixel) : color);
    }
}
