#version 460
// Paints over the picture what a debug view shows. A thread per pixel.
#include "lib/culling.glsl"
#include "lib/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

const uint SHOW_OVERDRAW = 0, SHOW_LOD = 1, SHOW_RASTERISER = 2;

layout(push_constant) uniform Push {
    uint batches;
    uint show;
};

// Blue, cyan, green, yellow, orange, red, magenta and white.
const vec3 STEPS[8] = vec3[](vec3(0.0, 0.05, 1.0), vec3(0.0, 0.8, 0.8), vec3(0.0, 1.0, 0.0), vec3(1.0, 1.0, 0.0),
    vec3(1.0, 0.3, 0.0), vec3(1.0, 0.0, 0.0), vec3(1.0, 0.0, 1.0), vec3(1.0));

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(frame.size)))) return;
    if (show == SHOW_OVERDRAW) {
        uint count = frame.overdraw.at[pixelNumber(pixel)];
        storePixel(pixel, vec4(count == 0 ? vec3(0.0) : STEPS[min(count, 8) - 1], 1.0));
        return;
    }
    uint slot = ownerOf(pixelNumber(pixel));
    if (slot == NONE) return;
    SEARCH(batch, 0, batches, (frame.spans + batch).first_slot, slot)
    Span span = frame.spans + batch;
    Fate fate = fateOf(loadInstance(span, slot - span.first_slot), false);
    vec3 color = STEPS[show == SHOW_LOD ? fate.level : goesToCompute(fate) ? 4 : 0];
    // Keep some of the shading, so that shapes still show.
    float brightness = dot(imageLoad(view_target, pixel).rgb, vec3(1.0 / 3.0));
    storePixel(pixel, vec4(color * mix(0.25, 1.0, brightness), 1.0));
}
