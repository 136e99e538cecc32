#version 460
// Gives each bin its range of entries, and writes the draw or job for it. A thread per bin.
#include "lib/dispatch.glsl"
#include "lib/lists.glsl"

layout(local_size_x = 64) in;

void main() {
    uint bin = THREAD_NUMBER;
    uint partIndex = bin % frame.part_count;
    uint route = bin / frame.part_count % ROUTES, group = bin / frame.part_count / ROUTES;
    if (group >= frame.opaque_groups) return;
    Part part = frame.parts + partIndex;

    uint entries = 0;
    for (uint step = 0; step < STEPS; step++) entries += lists.bins.at[bin * STEPS + step];
    uint first = entries > 0 ? atomicAdd((lists.tallies + TALLY_ENTRIES).count, entries) : 0;
    // Each count becomes the place where scattering starts.
    for (uint step = 0, next = first; step < STEPS; step++) {
        uint count = lists.bins.at[bin * STEPS + step];
        lists.bins.at[bin * STEPS + step] = next;
        if (route >= DRAW_ROUTES && count > 0) addJob(group, route, step, partIndex, next, count, true);
        next += count;
    }

    if (route < DRAW_ROUTES) {
        if (entries > 0) noteHardwareDraw();
        lists.draws.at[(group * DRAW_ROUTES + route) * frame.part_count + partIndex] = drawOfPart(part, entries, first);
    }
}
