#version 460
// The compute rasteriser. One thread or a few per triangle, and for large ones per tile too.
#extension GL_EXT_control_flow_attributes : require
#include "lib/cover.glsl"
#include "lib/dispatch.glsl"
#include "lib/lists.glsl"

layout(local_size_x = RASTER_GROUP) in;
layout(constant_id = 3) const bool CLIPS = false;

const ivec2 CUTOUT_BLOCK = ivec2(4, 2);

// The thread takes every `stride`-th pixel each way, starting `skip` into the triangle's box.
void rasterise(Instance instance, Part part, uint number, ivec2 low, ivec2 high, ivec2 skip, int stride) {
    Material material = materialOf(instance, part);
    Triangle t = triangleOf(instance, part, material, number);
    PixelCover cover;
    if (!findCover(t, instance, material, low, high, skip, cover)) return;
    low = cover.low;
    uint64_t id = firstId(instance, part) + number;
    BuiltInInputs inputs;
    if (CLIPS) inputs = builtInInputsOf(instance, material);
    Weights weights = weightsAt(t, low);
    ivec2 block = CLIPS ? CUTOUT_BLOCK : ivec2(1);
    // What showed in the last frame mostly wins again, and an atomic is not waited for.
    bool reads = CLIPS || lists.phase > 0 || (frame.flags & OCCLUSION) == 0;
    // One loop over the whole box keeps the threads of a subgroup in step.
    for (ivec2 corner = ivec2(0); corner.y <= cover.last.y;) {
        // Otherwise most samples lose, and a read is cheaper than an atomic. A block's reads do not wait for
        // one another, which matters where the alpha test leaves room for few threads.
        uint winners = 0;
        [[unroll]] for (int cell = 0; cell < block.x * block.y; cell++) {
            ivec2 at = corner + ivec2(cell % block.x, cell / block.x) * stride;
            bool covers = coversPixel(cover, at);
            uint64_t held = ~0ul;
            if (covers) held = reads ? frame.keys.at[pixelNumber(low + at)] : 0ul;
            if (covers) countOverdraw(pixelNumber(low + at));
            winners |= uint(makeKey(depthCodeAt(cover, at), id) > held) << cell;
        }
        for (; winners != 0; winners &= winners - 1) {
            int cell = findLSB(winners);
            ivec2 at = corner + ivec2(cell % block.x, cell / block.x) * stride;
            if (CLIPS && !isOpaqueAt(fragmentAt(t, moved(weights, at), instance, material), instance, inputs)) continue;
            atomicMax(frame.keys.at[pixelNumber(low + at)], makeKey(depthCodeAt(cover, at), id));
        }
        corner.x += block.x * stride;
        if (corner.x > cover.last.x) corner = ivec2(0, corner.y + block.y * stride);
    }
}

void main() {
    uint route = ROUTE_SMALL + lists.tiled, group = GROUP_NUMBER;
    uvec2 groupsAndJobs = unpackUint2x32(routeTally(lists.group, route).jobs_and_groups);
    if (group >= groupsAndJobs.x) return;
    SEARCH(found, firstJob(lists.group, route), groupsAndJobs.y, lists.jobs.at[found].first_group, group)
    Job job = lists.jobs.at[found];
    Part part = partAt(job.part);

    // A job's threads can pass 2^32, so whole rounds of RASTER_GROUP entries are split off first.
    group -= job.first_group;
    uint perEntry = part.triangles << (2 * job.spread);
    uint thread = group % perEntry * RASTER_GROUP + gl_LocalInvocationID.x;
    uint entry = group / perEntry * RASTER_GROUP + thread / perEntry;
    if (entry >= job.entries) return;
    uvec2 spanAndIndex = lists.entries.at[job.first_entry + entry];

    ivec2 low = ivec2(0), high = ivec2(frame.size) - 1;
    if (lists.tiled != 0) {
        uint across = (frame.size.x + TILE - 1) / TILE;
        low = ivec2(gl_WorkGroupID.z % across, gl_WorkGroupID.z / across) * int(TILE);
        high = min(high, low + int(TILE) - 1);
    }
    int stride = 1 << job.spread;
    ivec2 skip = ivec2(thread, thread >> job.spread) & (stride - 1);
    Instance instance = loadInstance(frame.spans + spanAndIndex.x, spanAndIndex.y);
    rasterise(instance, part, thread % perEntry >> (2 * job.spread), low, high, skip, stride);
}
