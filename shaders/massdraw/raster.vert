#version 460
// The hardware rasteriser: one indirect draw per part, over the entries in its bin.
#define VARYING out
#include "lib/varyings.glsl"
#include "lib/lists.glsl"

layout(constant_id = 3) const bool CLIPS = false;
layout(location = 6) flat out uvec3 firstIdAndCode;

void main() {
    uint place = gl_InstanceIndex & ~IS_MESHLET;
    uvec2 entry = lists.entries.at[place];
    Instance instance = loadInstance(frame.spans + entry.x, entry.y);
    Part part = partAt(place == gl_InstanceIndex ? gl_DrawID : lists.entries.at[place + 1].x);
    uint number = LACKS_PRIMITIVE_ID ? frame.indices.at[part.first_index + gl_VertexIndex] : gl_VertexIndex - part.base_vertex;
    Corner corner = cornerOf(instance, part, materialOf(instance, part), number);
    gl_Position = corner.clip;
    uint64_t id = firstId(instance, part) + (LACKS_PRIMITIVE_ID ? uint(gl_VertexIndex) / 3 : 0);
    firstIdAndCode = uvec3(unpackUint2x32(id), instance.layeredCode);
    if (CLIPS) {
        cornerSource = uvec3(entry, materialNumber(instance, part));
        emitCorner(corner);
    }
}
