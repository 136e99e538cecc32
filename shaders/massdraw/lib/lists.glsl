// The lists that lead from culling to the rasterisers, for one phase of one chunk.
//
//   clusters.comp  the clusters that can show       -> `clusters`
//   cull.comp      their instances that can show    -> `items`, and a count per bin
//   allocate.comp  room in `entries` for each bin   -> `draws` and `jobs`
//   scatter.comp   each item's parts into their bins -> `entries`
//
// A bin is one part, drawn by one group of materials, along one route. Each list has room for
// the worst case, so none can fill up.
#ifndef LISTS_GLSL
#define LISTS_GLSL

#include "instance.glsl"

// The first three are indirect draws that differ in which side they cull.
const uint ROUTE_FRONT = 0, ROUTE_MIRRORED = 1, ROUTE_BOTH_SIDES = 2, DRAW_ROUTES = 3;
// The compute rasteriser takes small triangles whole, and large ones tile by tile.
const uint ROUTE_SMALL = 3, ROUTE_TILED = 4, ROUTES = 5;
// Within a bin, instances are drawn in this many steps of size on screen: roughly front to back.
const uint STEPS = 4;
const uint RASTER_GROUP = 128, TILE = 64, SCATTER_GROUP = 256;

// A bin for the compute rasteriser, which runs a thread per triangle of each entry.
struct Job {
    uint first_group;
    uint part;
    uint first_entry;
    uint entries;
};

// A count, and the indirect dispatch that works through what it counts.
POINTER(8) buffer Tally {
    uint groups[3];
    uint count;
    // For jobs: their number above their groups, so that one atomic keeps both in step.
    uint64_t jobs_and_groups;
};
// Then come two tallies per group of materials, for ROUTE_SMALL and ROUTE_TILED.
const uint TALLY_CLUSTERS = 0, TALLY_ITEMS = 1, TALLY_ENTRIES = 2, TALLY_JOBS = 3;

POINTER(8) buffer Pairs { uvec2 at[]; };
POINTER(4) buffer Jobs { Job at[]; };

struct Lists {
    Tally tallies;
    MutableWords bins;
    // A span, and a cluster of it with the top bit set if the early phase handled it.
    Pairs clusters;
    // A span above step, route and level; and an instance.
    Pairs items;
    // A span and an instance.
    Pairs entries;
    Draws draws;
    Jobs jobs;
    uint first_span;
    uint spans;
    uint cluster_count;
    // With occlusion culling, 0 draws what showed in the last frame, and 1 tests the rest.
    uint phase;
    uint group;
    uint tiled;
};
layout(push_constant, scalar) uniform Push { Lists lists; };

const uint EARLY = 0x80000000u;

uint packItem(uint span, uint step, uint route, uint level) {
    return span << 8 | step << 6 | route << 3 | level;
}

// The counter for one part of an item, or NONE if its material is drawn in order instead.
uint counterOf(uint item, uint part, Material material) {
    if (material.group >= frame.opaque_groups) return NONE;
    uint route = (item >> 3) & 7;
    if (route < DRAW_ROUTES && (material.flags & DOUBLE_SIDED) != 0) route = ROUTE_BOTH_SIDES;
    return ((material.group * ROUTES + route) * frame.part_count + part) * STEPS + ((item >> 6) & 3);
}

#endif
