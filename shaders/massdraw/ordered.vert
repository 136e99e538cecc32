#version 460
// Draws a sorted list of parts, each of which may have another mesh and material.
#define VARYING out
#include "lib/varyings.glsl"
#include "lib/ordered.glsl"

void main() {
    bool merged = ordered.method == BY_MERGING;
    uvec3 record = recordAt(merged ? uint(gl_VertexIndex) >> MERGED_VERTEX_BITS : uint(gl_InstanceIndex));
    Instance instance = loadInstance(frame.spans + record.x, record.y);
    Part part = frame.parts + record.z;
    cornerSource = uvec3(record.xy, materialNumber(instance, part));
    uint number = merged ? gl_VertexIndex & ((1u << MERGED_VERTEX_BITS) - 1) : gl_VertexIndex - part.base_vertex;
    Corner corner = cornerOf(instance, part, materialOf(instance, part), number);
    gl_Position = corner.clip;
    emitCorner(corner);
}
