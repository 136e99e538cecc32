#version 460
// Sets a light's bit in each bin that its sphere reaches. A group per light.
#include "lib/culling.glsl"
#include "lib/lights.glsl"

layout(local_size_x = 32) in;

void main() {
    uint number = GROUP_NUMBER;
    if (number >= frame.light_count) return;
    PointLight lamp = frame.lights + number;
    vec3 center = lamp.position + frame.lights_offset;
    Footprint f = footprintOf(center, mat3(0.0), min(lamp.range, 1e18), 0);
    if (f.verdict != VISIBLE || !(lamp.range > 0.0)) return;

    float away = distance(center, frame.eye);
    uvec3 first = lightBins(f.low, away - lamp.range), last = lightBins(f.high, away + lamp.range);
    for (int kind = 0; kind < 3; kind++) {
        for (uint bin = first[kind] + gl_LocalInvocationID.x; bin <= last[kind]; bin += gl_WorkGroupSize.x) {
            atomicOr(frame.light_bins.at[bin * lightWords() + number / 32], 1u << (number & 31));
        }
    }
}
