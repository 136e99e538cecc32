#version 460
// Each group reduces its share of the tiles to one value, and the last to finish reduces those.
// The order depends only on the sizes, so float sums repeat.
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
    // A value from each group.
    Words partial;
    // The number of groups that have finished, which is zero between dispatches.
    Words finished;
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

// Every thread gets the result.
uint combine_threads(uint value) {
    value = combine_lanes(value);
    if (LANE == 0) subgroup_totals[gl_SubgroupID] = value;
    barrier();
    value = identity;
    for (uint other = LANE; other < gl_NumSubgroups; other += gl_SubgroupSize) {
        value = combine(value, subgroup_totals[other]);
    }
    return combine_lanes(value);
}

shared uint groups_before;

// Hands in this group's value. The last of `groups` to do so can then read them all.
bool is_last_to_hand_in(uint value, uint groups) {
    if (THREAD == 0) {
        atomicStore(partial.at[gl_WorkGroupID.x], value, gl_ScopeDevice, 0, 0);
        groups_before = atomicAdd(finished.at[0], 1u,
            gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    }
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup,
        gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
    return groups_before == groups - 1;
}

void main() {
    uint len = resolve(count), result = identity;
    uint groups = clamp(tiles_of(len, TILE), 1, gl_NumWorkGroups.x);
    if (gl_WorkGroupID.x >= groups) return;
    for (uint tile = gl_WorkGroupID.x; tile * TILE < len; tile += gl_NumWorkGroups.x) {
        load_quads(source, tile, len, identity);
        // Adding up the tile apart from the rest loses less to rounding.
        uint part = identity;
        [[unroll]] for (uint item = 0; item < ITEMS; item++) {
            part = combine(part, quads[item / 4][item % 4]);
        }
        result = combine(result, part);
    }

    result = combine_threads(result);
    if (groups > 1) {
        if (!is_last_to_hand_in(result, groups)) return;
        if (THREAD == 0) atomicStore(finished.at[0], 0u, gl_ScopeDevice, 0, 0);
        result = identity;
        for (uint group = THREAD; group < groups; group += THREADS) {
            result = combine(result, atomicLoad(partial.at[group], gl_ScopeDevice, 0, 0));
        }
        result = combine_threads(result);
    }
    if (THREAD == 0) target.at[0] = result;
}
