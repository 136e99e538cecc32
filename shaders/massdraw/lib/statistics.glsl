// The frame's counters. `crates/massdraw/src/view/statistics.rs` reads them.
#ifndef STATISTICS_GLSL
#define STATISTICS_GLSL

#include "atomics.glsl"
#include "dispatch.glsl"

const uint VISIBLE = 0, OUTSIDE = 1, BETWEEN_PIXELS = 2, OCCLUDED = 3, TOO_FAR = 4,
    CLUSTER_OUTSIDE = 5, CLUSTER_OCCLUDED = 6, BY_HARDWARE = 7, BY_COMPUTE = 8, SUBMESHES = 9,
    TRIANGLES = 10, VERTICES = 11, MESHLETS = 12, MESHLETS_TESTED = 13, SKINNED = 14, PLAYING = 15, BY_LOD = 16, STATISTICS = 32;
// Groups spread their atomics over this many copies, which the CPU adds up.
const uint STATISTICS_COPIES = 64;

void addToStatistic(uint statistic, uint amount) {
    uint at = gl_WorkGroupID.x % STATISTICS_COPIES * STATISTICS + statistic;
    if (!LACKS_WIDE_ATOMICS) atomicAdd(Keys(frame.statistics).at[at], uint64_t(amount));
    else if (atomicAdd(frame.statistics.at[2 * at], amount) > ~amount) atomicAdd(frame.statistics.at[2 * at + 1], 1);
}

// `statistic` is the same in all threads, and `amount` is under 2^25, so that the sum fits.
void countMany(uint statistic, uint amount) {
    uint total = subgroupAdd(amount);
    if (subgroupElect()) addToStatistic(statistic, total);
}

void countOne(uint statistic) {
    for (bool waiting = true; waiting;) {
        if (subgroupBroadcastFirst(statistic) == statistic) {
            uint total = subgroupBallotBitCount(subgroupBallot(true));
            if (subgroupElect()) addToStatistic(statistic, total);
            waiting = false;
        }
    }
}

#endif
