#version 460
// Puts each part of each visible instance into its bin. A thread per item.
#include "lib/atomics.glsl"
#include "lib/lists.glsl"

layout(local_size_x = SCATTER_GROUP) in;

void main() {
    uint place = THREAD_NUMBER;
    if (place >= (lists.tallies + TALLY_ITEMS).count) return;
    uvec2 item = lists.items.at[place];
    Instance instance = locateInstance(frame.spans + (item.x >> 8), item.y);
    Lod lod = lodOf(instance, item.x);
    for (uint part = lod.first_part; part < lod.first_part + lod.parts; part++) {
        uint counter = counterOf(item.x, part, materialOf(instance, frame.parts + part));
        if (counter != NONE) lists.entries.at[increment(lists.bins, counter)] = uvec2(item.x >> 8, item.y);
    }
}
