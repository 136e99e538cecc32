#version 460
// Finds the nearest of what is drawn in order at one pixel, as a key. The visibility buffer
// already knows the rest.
#define WALKS_TRIANGLES
#include "lib/queries.glsl"

// Fainter than this, a transparent surface lets a pick through.
const float LEAST_ALPHA = 0.02;

ivec2 pixel;

bool visitsMaterial(Material material) {
    return material.group >= frame.opaque_groups;
}

void visitTriangle(uint slot, uint ray, Instance instance, Material material, Triangle t) {
    Weights weights = weightsAt(t, pixel);
    float area = signedArea(t, weights), depth = dot(weights.raw, vec3(t.a.clip.z, t.b.clip.z, t.c.clip.z)) / area;
    if (has(instance, LAYERED)) depth = 1.0;
    // Rounding could put a pixel on a shared edge outside both triangles.
    if (!all(greaterThanEqual(weights.raw / area, vec3(-1e-5))) || !(depth >= 0.0 && depth <= 1.0)) return;
    if ((material.flags & DOUBLE_SIDED) == 0 && (area < 0.0) != isMirrored(instance)) return;
    BuiltInInputs inputs = builtInInputsOf(instance, material);
    if ((material.flags & CUTOUT) == 0) inputs.cutoff = LEAST_ALPHA;
    bool shows = isOpaqueAt(fragmentAt(t, weights, instance, material), instance, inputs);
    uint code = (material.flags & BACKDROP) != 0 ? 0 : depthCode(depth, instance.layeredCode);
    if (shows) raiseKey(query.results, 0, uint64_t(code) << 36 | (slot + 1));
}

void main() {
    pixel = ivec2(inputVector(0));
    uint level = NONE;
    Instance instance;
    if (findInstance(THREAD_NUMBER, instance)) {
        Fate fate = fateOf(instance, false);
        Footprint f = fate.footprint;
        if (f.verdict == VISIBLE && pixel == clamp(pixel, f.low, f.high)) level = fate.level;
    }
    walkTriangles(THREAD_NUMBER, level, 0);
}
