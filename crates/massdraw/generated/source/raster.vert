#version 460
// The hardware rasteriser: one indirect draw per part, over the entries in its bin.
#define VARYING out
#include "lib/varyings.glsl"
#include "lib/lists.glsl"

layout(constant_id = 3) const bool CLIPS = false;
layout(location = 6) flat out uvec2 firstTriangleId;

void main() {
    uvec2 entry = lists.entries.at[gl_InstanceIndex];
    Instance instance = loadInstance(frame.spans + entry.x, entry.y);
    Part part = frame.parts + uint(gl_DrawID);
    Corner corner = cornerOf(instance, part, materialOf(instance, part), gl_VertexIndex - part.base_vertex);
    gl_Position = corner.clip;
    firstTriangleId = unpackUint2x32(firstId(instance, part));
    if (CLIPS) {
        source = uvec3(entry, gl_DrawID);
        emitCorner(corner);
    }
}
