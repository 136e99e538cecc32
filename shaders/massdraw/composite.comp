#version 460
// Adds the light of the points to the picture. A thread per pixel.
#include "lib/ordered.glsl"
#include "lib/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(frame.size)))) return;
    uint at = 3 * pixelNumber(pixel);
    uvec3 light = uvec3(ordered.light.at[at], ordered.light.at[at + 1], ordered.light.at[at + 2]);
    if (light == uvec3(0)) return;
    storePixel(pixel, loadPixel(pixel) + vec4(vec3(light) / FULL_LIGHT, 0.0));
}
