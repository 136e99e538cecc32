#version 460
// Marks where the list changes part, or for merging gives each entry's number of indices.
#include "lib/dispatch.glsl"
#include "lib/ordered.glsl"

layout(local_size_x = 256) in;

void main() {
    uint place = THREAD_NUMBER;
    if (place >= ordered.totals.entries) return;
    uint part = recordAt(place).z;
    if (ordered.method == BY_MERGING) ordered.marks.at[place] = 3 * (frame.parts + part).triangles;
    else ordered.marks.at[place] = uint(place == 0 || recordAt(place - 1).z != part);
}
