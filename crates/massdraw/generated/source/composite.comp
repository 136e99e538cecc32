#version 460
// Adds the light of the points to the picture. A thread per pixel.
#include "lib/ordered.glsl"
#include "lib/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(frame.size)))) return;
    uint at = pixelNumber(pixel);
    uvec3 white = (uvec3(whiteChannels().at[at]) >> uvec3(0, 1, 2)) & 1;
    uvec3 light = max(lightChannels(ordered.light.at[at]), white * FULL_LIGHT);
    if (light == uvec3(0)) return;
    storePixel(pixel, loadPixel(pixel) + vec4(vec3(light) / float(FULL_LIGHT), 0.0));
}
