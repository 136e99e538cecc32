// Atomics that a subgroup shares, since thousands of threads on one address would queue up.
#ifndef ATOMICS_GLSL
#define ATOMICS_GLSL

#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#include "tables.glsl"

// Adds one to `counters.at[index]`, and returns what it held. `counters` is the same in all threads.
uint increment(MutableWords counters, uint index) {
    uint before = 0;
    for (bool waiting = true; waiting;) {
        if (subgroupBroadcastFirst(index) == index) {
            uvec4 together = subgroupBallot(true);
            uint place = subgroupBallotExclusiveBitCount(together);
            if (place == 0) before = atomicAdd(counters.at[index], subgroupBallotBitCount(together));
            before = subgroupBroadcastFirst(before) + place;
            waiting = false;
        }
    }
    return before;
}

#endif
