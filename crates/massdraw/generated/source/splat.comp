#version 460
// Adds up additive points in fixed point, where order does not matter. A thread per point.
#include "lib/culling.glsl"
#include "lib/lighting.glsl"
#include "lib/ordered.glsl"

layout(local_size_x = 256) in;

void addLight(uint pixel, vec3 light) {
    uvec3 amount = uvec3(clamp(light, 0.0, 1.0) * FULL_LIGHT + 0.5);
    for (uint channel = 0; channel < 3; channel++) {
        uint at = 3 * pixel + channel;
        // Stopping at white keeps the sum from wrapping.
        if (amount[channel] > 0 && ordered.light.at[at] < uint(FULL_LIGHT)) atomicAdd(ordered.light.at[at], amount[channel]);
    }
}

void main() {
    uvec3 found;
    if (THREAD_NUMBER >= ordered.candidates || !findCandidate(THREAD_NUMBER, found)) return;
    Instance instance = loadInstance(frame.spans + found.x, found.y);
    Fate fate = fateOf(instance, false);
    countFate(instance, fate, BY_COMPUTE);
    vec4 center = toClip(instance.toWorld[3]);
    if (fate.footprint.verdict != VISIBLE || !(center.z >= 0.0 && center.z <= center.w)) return;

    countGeometry(fate.lod.triangles, fate.lod.vertices);

    // The point is a square of whole pixels.
    vec2 middle = ndcToScreen(center.xy / center.w);
    float size = round(length(instance.toWorld[0]) / (length(frame.pixel_axes[0]) * center.w));
    vec2 corner = round(middle - 0.5 * size), bounds = vec2(frame.size);
    ivec2 low = ivec2(clamp(corner, vec2(0.0), bounds)), high = ivec2(clamp(corner + size, vec2(0.0), bounds));
    uint depth = depthCode(center.z / center.w);
    Material material = frame.materials + instance.material;
    BuiltInInputs inputs = builtInInputsOf(instance, material);
    Fragment f = Fragment(instance.toWorld[3], frame.camera_axes[2], vec2(0.0), vec2(1.0 / size, 0.0),
        vec2(0.0, 1.0 / size), vec4(1.0), vec4(0.0), vec4[2](vec4(0.0), vec4(0.0)),
        vec3(0.0), vec3(0.0), frame.camera_axes[2], vec2(0.0));
    for (int y = low.y; y < high.y; y++) {
        for (int x = low.x; x < high.x; x++) {
            uint pixel = pixelNumber(ivec2(x, y));
            if (depth < keyDepth(frame.keys.at[pixel])) continue;
            f.uv = (vec2(x, y) + 0.5 - corner) / size;
            Surface s = surfaceAt(f, instance, material, inputs);
            addLight(pixel, lightSurface(s, f, instance, material, ivec2(x, y)) * clamp(s.color.a, 0.0, 1.0));
        }
    }
}
