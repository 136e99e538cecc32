#version 460
// Culls instances, and picks a level of detail and a rasteriser for each. A group per cluster.
#include "lib/culling.glsl"
#include "lib/lists.glsl"

layout(local_size_x = 64) in;

uint routeOf(Instance instance, Fate fate) {
    if (hasSmallTriangles(fate)) return ROUTE_SMALL;
    if (goesToCompute(fate)) return ROUTE_TILED;
    return isMirrored(instance) ? ROUTE_MIRRORED : ROUTE_FRONT;
}

// Below this size in pixels, culling an instance's meshlets costs more than it saves.
const float LEAST_SPLIT_EXTENT = 48.0;

// Hands an instance's meshlets to `meshlets.comp`, if there is room.
bool addTasks(uvec2 item, Lod lod) {
    uint tasks = (lod.meshlets + TASK - 1) / TASK;
    if (lists.task_tally.count + tasks > TASKS) return false;
    uint first = atomicAdd(lists.task_tally.count, tasks);
    // If another thread took the room meanwhile, the tasks that do fit are left empty.
    bool fits = first + tasks <= TASKS;
    for (uint task = 0; task < tasks && first + task < TASKS; task++) {
        uint waiting = fits ? NONE >> (TASK - min(TASK, lod.meshlets - task * TASK)) : 0;
        lists.tasks.at[first + task] = Task(item, lod.first_meshlet + task * TASK, waiting);
    }
    growDispatch(MutableWords(lists.task_tally), min(first + tasks, TASKS), 1);
    return fits;
}

// The instance at a place in a cluster, or NONE if that has none for this phase.
uint instanceAt(Span span, uint cluster, uint place) {
    uint index = (cluster & ~EARLY) * CLUSTER + place;
    if (uint64_t(span.clustered) == 0) index += span.first;
    else index = index < span.batch_len ? span.clustered.at[index] : NONE;
    if (index - span.first >= span.len) return NONE;
    if ((frame.flags & (OCCLUSION | FROZEN)) != 0) {
        uint slot = span.first_slot + index;
        bool early = (cluster & EARLY) != 0 && (frame.seen.at[slot >> 5] & (1u << (slot & 31))) != 0;
        if (early != (lists.phase == 0)) return NONE;
    }
    return isLive(span, index) ? index : NONE;
}

void cull(uint spanIndex, uint index) {
    Instance instance = loadInstance(frame.spans + spanIndex, index);
    Fate fate = fateOf(instance, lists.has_pyramid != 0);
    uint route = fate.footprint.verdict == VISIBLE ? routeOf(instance, fate) : 0;
    // An instance is counted by whichever pass draws its first part.
    if (fate.lod.parts == 0 || materialOf(instance, frame.parts + fate.lod.first_part).group < frame.opaque_groups) {
        countFate(instance, fate, route < DRAW_ROUTES ? BY_HARDWARE : BY_COMPUTE);
    }
    if (fate.footprint.verdict != VISIBLE) return;

    float extent = fate.footprint.extent;
    bvec3 smaller = route < DRAW_ROUTES ? lessThan(vec3(extent), vec3(512.0, 128.0, 32.0))
        : lessThan(vec3(fate.usualPixels), vec3(40.0, 16.0, 6.0));
    uint step = uint(smaller.x) + uint(smaller.y) + uint(smaller.z);
    uint item = packItem(spanIndex, step, route, fate.level);
    bool splits = frame.meshlet_count > 0 && (frame.flags & CULL) != 0 && extent > LEAST_SPLIT_EXTENT;
    if (splits && fate.lod.meshlets > 0 && addTasks(uvec2(item, index), fate.lod)) return;

    uvec2 geometry = uvec2(0);
    for (uint number = fate.lod.first_part; number < fate.lod.first_part + fate.lod.parts; number++) {
        Part part = frame.parts + number;
        uint counter = counterOf(item, number, materialOf(instance, part));
        if (counter != NONE) {
            increment(lists.bins, counter);
            geometry += uvec2(part.triangles, part.vertices);
        }
    }
    countGeometry(geometry.x, geometry.y);
    MutableWords tally = MutableWords(lists.tallies + TALLY_ITEMS);
    uint place = increment(tally, 3);
    lists.items.at[place] = uvec2(item, index);
    if (place % SCATTER_GROUP == 0) growDispatch(tally, place / SCATTER_GROUP + 1, 1);
}

// Often only a few of a cluster belong to a phase. Packing them first keeps subgroups full.
shared uint chosen[CLUSTER];
shared uint chosenCount;

void main() {
    if (GROUP_NUMBER >= (lists.tallies + TALLY_CLUSTERS).count) return;
    uvec2 cluster = lists.clusters.at[GROUP_NUMBER];
    if (gl_LocalInvocationID.x == 0) chosenCount = 0;
    barrier();
    for (uint place = gl_LocalInvocationID.x; place < CLUSTER; place += gl_WorkGroupSize.x) {
        uint index = instanceAt(frame.spans + cluster.x, cluster.y, place);
        if (index != NONE) chosen[atomicAdd(chosenCount, 1)] = index;
    }
    barrier();
    for (uint next = gl_LocalInvocationID.x; next < chosenCount; next += gl_WorkGroupSize.x) cull(cluster.x, chosen[next]);
}
