// The lists that lead from culling to the rasterisers, for one phase of one slice.
//
//   clusters.comp  the clusters that can show       -> `clusters`
//   cull.comp      their instances that can show    -> `items`, and a count per bin
//   allocate.comp  room in `entries` for each bin   -> `draws` and `jobs`
//   scatter.comp   each item's parts into their bins -> `entries`
//   meshlets.comp  the meshlets that can show       -> more `entries` and `jobs`, and `meshlet_draws`
//
// A bin is one part, drawn by one group of materials, along one route. Each list has room for
// the worst case, except `tasks`: an instance that finds that full is drawn whole instead.
#ifndef LISTS_GLSL
#define LISTS_GLSL

#include "dispatch.glsl"
#include "instance.glsl"

// The first three are indirect draws that differ in which side they cull.
const uint ROUTE_FRONT = 0, ROUTE_MIRRORED = 1, ROUTE_BOTH_SIDES = 2, DRAW_ROUTES = 3;
// The compute rasteriser takes small triangles whole, and large ones tile by tile.
const uint ROUTE_SMALL = 3, ROUTE_TILED = 4, ROUTES = 5;
// A bin has this many steps of size on screen, largest first. That is roughly front to back for
// hardware, and tells compute how many threads a triangle can keep busy.
const uint STEPS = 4;
const uint RASTER_GROUP = 128, TILE = 64, SCATTER_GROUP = 256;

// Entries for the compute rasteriser, which runs 4^spread threads per triangle of each.
struct Job {
    uint first_group;
    uint part;
    uint first_entry;
    uint entries;
    uint spread;
};

// A count, and the indirect dispatch that works through what it counts.
POINTER(8) buffer Tally {
    uint groups[3];
    uint count;
    // For jobs: their number above their groups, so that one atomic keeps both in step.
    uint64_t jobs_and_groups;
};
// After these come ROUTES tallies per group of materials: of meshlet draws, then of jobs.
const uint TALLY_CLUSTERS = 0, TALLY_ITEMS = 1, TALLY_ENTRIES = 2, TALLY_TASKS = 3, TALLY_ROUTES = 4;

// Up to TASK meshlets of one item.
struct Task {
    uvec2 item;
    uint first_meshlet;
    // A bit for each meshlet that is still to be drawn.
    uint waiting;
};
const uint TASK = 32, TASKS = 4096, MESHLET_ROOM = TASK * TASKS;
// Marks a job's part as a meshlet; and a draw's entry, after which comes one that names the meshlet.
const uint IS_MESHLET = 1u << 30;

POINTER(8) buffer Pairs { uvec2 at[]; };
POINTER(4) buffer Tasks { Task at[]; };
POINTER(4) buffer Jobs { Job at[]; };

struct Lists {
    Tally tallies;
    MutableWords bins;
    // A span, and a cluster of it with EARLY set if it showed in the last frame.
    Pairs clusters;
    // A span above step, route and level; and an instance.
    Pairs items;
    // A span and an instance.
    Pairs entries;
    Draws draws;
    Jobs jobs;
    // The late phase goes on with the early one's tasks, and so with its tally.
    Tasks tasks;
    Tally task_tally;
    Draws meshlet_draws;
    uint first_span;
    uint spans;
    uint cluster_count;
    // With occlusion culling, 0 draws what showed in the last frame, and 1 tests the rest. If there
    // is a 2, it takes from 1 the clusters that were hidden.
    uint phase;
    uint last_phase;
    // Whether the pyramid is of this frame. It is in every round but the first.
    uint has_pyramid;
    uint group;
    uint tiled;
};
layout(push_constant, scalar) uniform Push { Lists lists; };

const uint EARLY = 0x80000000u;

uint packItem(uint span, uint step, uint route, uint level) {
    return span << 8 | step << 6 | route << 3 | level;
}

Lod lodOf(Instance instance, uint item) {
    return frame.lods + ((frame.models + instance.model).first_lod + (item & 7));
}

Part partAt(uint index) {
    return index < IS_MESHLET ? frame.parts + index : Part(frame.meshlets + (index - IS_MESHLET));
}

// Without `gl_PrimitiveID` the indices just count up, and the vertex shader looks up the real ones.
Draw drawOfPart(Part part, uint entries, uint firstEntry) {
    return LACKS_PRIMITIVE_ID ? Draw(3 * part.triangles, entries, 0, 0, firstEntry)
        : Draw(3 * part.triangles, entries, part.first_index, part.base_vertex, firstEntry);
}

Tally routeTally(uint group, uint route) {
    return lists.tallies + (TALLY_ROUTES + group * ROUTES + route);
}

uint firstJob(uint group, uint route) {
    return (2 * group + route - ROUTE_SMALL) * (STEPS * frame.part_count + (frame.meshlet_count > 0 ? MESHLET_ROOM : 0));
}

// More threads per triangle repeat its setup. That always pays for large triangles, and for small
// ones while the GPU has threads to spare, which it has if the job is `alone` and small.
void addJob(uint group, uint route, uint step, uint part, uint firstEntry, uint entries, bool alone) {
    uint64_t threads = uint64_t(entries) * partAt(part).triangles;
    uint spread = 0;
    for (uint useful = STEPS - 1 - step; spread < useful; spread++, threads *= 4) {
        uint64_t room = spread + 1 < useful ? 64ul * frame.spare_threads : alone ? frame.spare_threads : 0;
        if (4 * threads > room) break;
    }
    // A chunk has under 2^35 triangles, so under 2^28 groups and a few more per job.
    uint groups = uint((threads + RASTER_GROUP - 1) / RASTER_GROUP);
    Tally tally = routeTally(group, route);
    uvec2 before = unpackUint2x32(atomicAdd(tally.jobs_and_groups, 1ul << 32 | groups));
    lists.jobs.at[firstJob(group, route) + before.y] = Job(before.x, part, firstEntry, entries, spread);
    uvec2 tiles = (frame.size + TILE - 1) / TILE;
    growDispatch(MutableWords(tally), before.x + groups, route == ROUTE_TILED ? tiles.x * tiles.y : 1);
}

// Clearing depth is slow on some GPUs, so it waits for the frame's first pass that has a draw.
// That pass finds its flag in the spare first word of its tally of entries.
void noteHardwareDraw() {
    if (frame.depth_in_use.at[0] == 0 && atomicExchange(frame.depth_in_use.at[0], 1) == 0) {
        (lists.tallies + TALLY_ENTRIES).groups[0] = 1;
    }
}

uint routeOfPart(uint item, Material material) {
    uint route = (item >> 3) & 7;
    return route < DRAW_ROUTES && (material.flags & DOUBLE_SIDED) != 0 ? ROUTE_BOTH_SIDES : route;
}

// The counter for one part of an item, or NONE if its material is drawn in order instead.
uint counterOf(uint item, uint part, Material material) {
    if (material.group >= frame.opaque_groups) return NONE;
    return ((material.group * ROUTES + routeOfPart(item, material)) * frame.part_count + part) * STEPS + ((item >> 6) & 3);
}

#endif
