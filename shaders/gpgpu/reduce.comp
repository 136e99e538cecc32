#version 460
// Each group reduces every so-manyth tile to one value. A second dispatch, of one group, reduces
// those. The order depends only on the sizes, so float sums repeat.
#include "common/group.glsl"
#include "common/number.glsl"
#include "common/sums.glsl"
#include "common/quads.glsl"

const uint SUM = 0, MIN = 1, MAX = 2;
layout(constant_id = 3) const uint REDUCTION = SUM;

layout(push_constant) uniform Arguments {
    Count count;
    Words source;
    Words target;
    uint identity;
};

uint combine(uint so_far, uint value) {
    if (REDUCTION == SUM) return add(so_far, value);
    uint old_rank = ordered(so_far), new_rank = ordered(value);
    bool wins = REDUCTION == MIN ? new_rank < old_rank : new_rank > old_rank;
    return wins && !is_nan(value) ? value : so_far;
}

// Every lane gets the result.
uint combine_lanes(uint value) {
    for (uint distance = 1; distance < gl_SubgroupSize; distance *= 2) {
        value = combine(value, subgroupShuffleXor(value, distance));
    }
    return value;
}

void main() {
    uint len = resolve(count), result = identity;
    for (uint tile = gl_WorkGroupID.x; tile * TILE < len; tile += gl_NumWorkGroups.x) {
        load_quads(source, tile, len, identity);
        // Adding up the tile apart from the rest loses less to rounding.
        uint part = identity;
        [[unroll]] for (uint item = 0; item < ITEMS; item++) {
            part = combine(part, quads[item / 4][item % 4]);
        }
        result = combine(result, part);
    }

    result = combine_lanes(result);
    if (LANE == 0) subgroup_totals[gl_SubgroupID] = result;
    barrier();
    if (gl_SubgroupID != 0) return;
    result = identity;
    for (uint other = LANE; other < gl_NumSubgroups; other += gl_SubgroupSize) {
        result = combine(result, subgroup_totals[other]);
    }
    result = combine_lanes(result);
    if (LANE == 0) target.at[gl_WorkGroupID.x] = result;
}
