#version 460
// Adds up additive points in fixed point, where order does not matter. A thread per point.
#include "lib/culling.glsl"
#include "lib/lighting.glsl"
#include "lib/ordered.glsl"

layout(local_size_x = 256) in;

// One atomic serves all three channels. A channel is marked when it reaches white, so its sum may
// wrap, and whoever wraps it takes the carry back out of the next.
void addLight(uint pixel, vec3 light) {
    uvec3 amount = uvec3(clamp(light, 0.0, 1.0) * float(FULL_LIGHT) + 0.5);
    if (amount == uvec3(0)) return;
    uint64_t added = amount.r | uint64_t(amount.g) << LIGHT_BITS | uint64_t(amount.b) << (2 * LIGHT_BITS);
    uint64_t sum = atomicAdd(ordered.light.at[pixel], added);
    uvec3 before = lightChannels(sum), after = lightChannels(sum + added);
    uvec3 whitened = uvec3(lessThan(before, uvec3(FULL_LIGHT))) & uvec3(greaterThanEqual(after, uvec3(FULL_LIGHT)));
    if (whitened != uvec3(0)) atomicOr(whiteChannels().at[pixel], whitened.r | whitened.g << 1 | whitened.b << 2);
    uint64_t carries = uint64_t(after.r < before.r) << LIGHT_BITS | uint64_t(after.g < before.g) << (2 * LIGHT_BITS);
    if (carries != 0) atomicAdd(ordered.light.at[pixel], -carries);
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
            if ((frame.flags & NO_DEPTH) == 0 && depth < keyDepth(frame.keys.at[pixel])) continue;
            f.uv = (vec2(x, y) + 0.5 - corner) / size;
            Surface s = surfaceAt(f, instance, material, inputs);
            addLight(pixel, lightSurface(s, f, instance, material, ivec2(x, y)) * clamp(s.color.a, 0.0, 1.0));
        }
    }
}
