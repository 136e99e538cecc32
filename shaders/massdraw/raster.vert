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
    Corner corner = cornerOf(instance, part, materialOf(instance, part), gl_VertexIndex - part.base_vertex);
    gl_Position = corner.clip;
    firstIdAndCode = uvec3(unpackUint2x32(firstId(instance, part)), instance.layeredCode);
    if (CLIPS) {
        cornerSource = uvec3(entry, materialNumber(instance, part));
        emitCorner(corner);
    }
}
