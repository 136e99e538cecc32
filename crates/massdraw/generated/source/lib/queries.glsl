// What the queries share: a thread per slot, and a walk over triangles by the whole group.
#ifndef QUERIES_GLSL
#define QUERIES_GLSL

#include "culling.glsl"
#include "geometry.glsl"

layout(local_size_x = 256) in;

POINTER(4) readonly buffer Floats { float at[]; };

layout(push_constant, scalar) uniform Push {
    Keys results;
    Floats inputs;
    uint batches;
    // For instances that touch.
    uint room;
    uint rays;
    uint rays_per_group;
} query;

// The instance in `slot`, unless that is empty, hidden or in another layer.
bool findInstance(uint slot, out Instance instance) {
    if (slot >= frame.slot_count) return false;
    SEARCH(batch, 0, query.batches, (frame.spans + batch).first_slot, slot)
    Span span = frame.spans + batch;
    if ((span.layers & frame.layers) == 0 || !isLive(span, slot - span.first_slot)) return false;
    instance = loadInstance(span, slot - span.first_slot);
    return (frame.models + instance.model).parts > 0;
}

// A different slot for each place, in an order that keeps a still batch's neighbours together.
uint slotAt(uint place) {
    if (place >= frame.slot_count) return NONE;
    SEARCH(batch, 0, query.batches, (frame.spans + batch).first_slot, place)
    Span span = frame.spans + batch;
    return uint64_t(span.clustered) == 0 ? place : span.first_slot + span.clustered.at[place - span.first_slot];
}

vec3 inputVector(uint first) {
    return vec3(query.inputs.at[first], query.inputs.at[first + 1], query.inputs.at[first + 2]);
}

#ifdef WALKS_TRIANGLES
void visitTriangle(uint slot, uint ray, Instance instance, Material material, Triangle t);
bool visitsMaterial(Material material);

// The slots, levels of detail and rays that the group's threads asked for.
shared uvec3 wanted[gl_WorkGroupSize.x];
shared uint wantedCount;

// All threads call this. Those whose `level` is not NONE have their instance's triangles visited,
// by all of the group together, since one thread would be too slow for a dense mesh. False if none had.
bool walkTriangles(uint slot, uint level, uint ray) {
    barrier();
    if (gl_LocalInvocationID.x == 0) wantedCount = 0;
    barrier();
    if (level != NONE) wanted[atomicAdd(wantedCount, 1)] = uvec3(slot, level, ray);
    barrier();
    for (uint next = 0; next < wantedCount; next++) {
        Instance instance;
        // Lavapipe 26 runs this once more with no thread active, and only a branch stops its loads.
        if (findInstance(wanted[next].x, instance)) {
            Lod lod = frame.lods + ((frame.models + instance.model).first_lod + wanted[next].y);
            for (uint number = lod.first_part; number < lod.first_part + lod.parts; number++) {
                Part part = frame.parts + number;
                Material material = materialOf(instance, part);
                uint triangles = visitsMaterial(material) ? part.triangles : 0;
                for (uint triangle = gl_LocalInvocationID.x; triangle < triangles; triangle += gl_WorkGroupSize.x) {
                    visitTriangle(wanted[next].x, wanted[next].z, instance, material, triangleOf(instance, part, material, triangle));
                }
            }
        }
    }
    return wantedCount > 0;
}
#endif

#endif
