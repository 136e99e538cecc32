#version 460
// The compute rasteriser. One thread or a few per triangle, and for large ones per tile too.
// It snaps to the hardware's sub-pixel grid and uses its top-left rule, so the two meet exactly.
#extension GL_EXT_control_flow_attributes : require
#include "lib/dispatch.glsl"
#include "lib/geometry.glsl"
#include "lib/lists.glsl"

layout(local_size_x = RASTER_GROUP) in;
layout(constant_id = 3) const bool CLIPS = false;

const ivec2 CUTOUT_BLOCK = ivec2(4, 2);

// In 256ths of a pixel. The clamp matters only where a material displaces further than it says.
ivec2 snapToGrid(vec4 clip) {
    precise vec2 ndc = clip.xy * (1.0 / clip.w);
    vec2 screen = clamp(ndcToScreen(ndc), -8192.0, 24576.0);
    return ivec2(roundEven(screen * frame.subpixel_steps) * (256.0 / frame.subpixel_steps));
}

int64_t cross64(ivec2 a, ivec2 b) {
    return int64_t(a.x) * b.y - int64_t(a.y) * b.x;
}

// Not negative where `at` is inside the edge, and changes by whole numbers from pixel to pixel.
// Edges are under 2^23 long and cross at most a tile, so past the clamp no step changes the sign.
int edgeAt(ivec2 from, ivec2 edge, ivec2 at) {
    bool topLeft = edge.y < 0 || (edge.y == 0 && edge.x > 0);
    int64_t value = (cross64(edge, at - from) - (topLeft ? 0 : 1)) >> 8;
    return int(clamp(value, -(1l << 30), 1l << 30));
}

// The thread takes every `stride`-th pixel each way, starting `skip` into the triangle's box.
void rasterise(Instance instance, Part part, uint number, ivec2 low, ivec2 high, ivec2 skip, int stride) {
    Material material = materialOf(instance, part);
    Triangle t = triangleOf(instance, part, material, number);
    ivec2 a = snapToGrid(t.a.clip), b = snapToGrid(t.b.clip), c = snapToGrid(t.c.clip);
    low = max(low, (min(a, min(b, c)) + 127) >> 8) + skip;
    high = min(high, (max(a, max(b, c)) - 128) >> 8);
    if (any(greaterThan(low, high))) return;

    // With y down, a front has a negative area.
    int64_t area = cross64(b - a, c - a);
    if (area == 0 || ((material.flags & DOUBLE_SIDED) == 0 && (area < 0) == isMirrored(instance))) return;
    vec3 z = vec3(t.a.clip.z / t.a.clip.w, t.b.clip.z / t.b.clip.w, t.c.clip.z / t.c.clip.w);
    if (isnan(z.x + z.y + z.z)) return;
    vec2 ab = vec2(b - a), ac = vec2(c - a), rise = z.yz - z.x;
    vec2 slope = vec2(rise.x * ac.y - rise.y * ab.y, rise.y * ab.x - rise.x * ac.x) / float(area);
    float farthest = min(z.x, min(z.y, z.z)), nearest = max(z.x, max(z.y, z.z));
    if (area < 0) {
        ivec2 swapped = b;
        b = c;
        c = swapped;
    }

    ivec2 start = low * 256 + 128;
    ivec3 first = ivec3(edgeAt(a, b - a, start), edgeAt(b, c - b, start), edgeAt(c, a - c, start));
    ivec3 across = ivec3(a.y - b.y, b.y - c.y, c.y - a.y);
    ivec3 down = ivec3(b.x - a.x, c.x - b.x, a.x - c.x);
    uint64_t id = firstId(instance, part) + number;
    BuiltInInputs inputs;
    if (CLIPS) inputs = builtInInputsOf(instance, material);
    Weights weights = weightsAt(t, low);
    vec3 plane = vec3(slope * 256.0, z.x + dot(slope, vec2(start - a)));
    ivec2 last = high - low, block = CLIPS ? CUTOUT_BLOCK : ivec2(1);
    // One loop over the whole box keeps the threads of a subgroup in step.
    for (ivec2 corner = ivec2(0); corner.y <= last.y;) {
        // Most samples lose, and a read is cheaper than an atomic. A block's reads do not wait for
        // one another, which matters where the alpha test leaves room for few threads.
        uint winners = 0;
        [[unroll]] for (int cell = 0; cell < block.x * block.y; cell++) {
            ivec2 at = corner + ivec2(cell % block.x, cell / block.x) * stride;
            ivec3 edges = first + across * at.x + down * at.y;
            float depth = clamp(dot(plane.xy, vec2(at)) + plane.z, farthest, nearest);
            bool covers = (edges.x | edges.y | edges.z | (last.x - at.x) | (last.y - at.y)) >= 0 && depth >= 0.0;
            uint64_t held = ~0ul;
            if (covers) held = frame.keys.at[pixelNumber(low + at)];
            if (covers) countOverdraw(pixelNumber(low + at));
            winners |= uint(makeKey(depthCode(depth, instance.layeredCode), id) > held) << cell;
        }
        for (; winners != 0; winners &= winners - 1) {
            int cell = findLSB(winners);
            ivec2 at = corner + ivec2(cell % block.x, cell / block.x) * stride;
            if (CLIPS && !isOpaqueAt(fragmentAt(t, moved(weights, at), instance, material), instance, inputs)) continue;
            float depth = clamp(dot(plane.xy, vec2(at)) + plane.z, farthest, nearest);
            atomicMax(frame.keys.at[pixelNumber(low + at)], makeKey(depthCode(depth, instance.layeredCode), id));
        }
        corner.x += block.x * stride;
        if (corner.x > last.x) corner = ivec2(0, corner.y + block.y * stride);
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
