#version 460
// Culls the candidates of a selection, and gives those that show a depth key. A thread each.
#include "lib/culling.glsl"
#include "lib/ordered.glsl"

layout(local_size_x = 256) in;

uint keyOf(uint candidate) {
    uvec3 found;
    if (!findCandidate(candidate, found)) return 0;
    Instance instance = loadInstance(frame.spans + found.x, found.y);
    // What the pyramid hides depends on the last frame, and must not sway the tiles' choice.
    Fate fate = fateOf(instance, (frame.flags & (OCCLUSION | FROZEN)) == OCCLUSION && ordered.tiled == 0);
    if (found.z >= fate.lod.parts) return 0;

    uint partIndex = fate.lod.first_part + found.z;
    Part part = frame.parts + partIndex;
    uint material = materialNumber(instance, part);
    if ((frame.materials + material).group != ordered.group) return 0;
    if (ordered.material != NONE && material != ordered.material) return 0;
    if (part.vertices < ordered.vertex_range.x || part.vertices > ordered.vertex_range.y) return 0;
    if (found.z == 0) countFate(instance, fate, ordered.tiled != 0 ? NONE : BY_HARDWARE);
    if (fate.footprint.verdict != VISIBLE) return 0;

    countGeometry(part.triangles, part.vertices);
    ordered.records.at[candidate] = uvec3(found.xy, partIndex);
    if (has(instance, LAYERED)) return 0x80000000u | instance.layeredCode;
    vec4 center = toClip(geometryToWorld(instance) * vec4((frame.models + instance.model).center, 1.0));
    float depth = center.w > 0.0 ? center.z / center.w : 1e30;
    // Positive floats sort as their bits do.
    return floatBitsToUint(max(depth, 1e-30));
}

void main() {
    uint candidate = THREAD_NUMBER;
    if (candidate < ordered.candidates) ordered.keys.at[candidate] = keyOf(candidate);
}
