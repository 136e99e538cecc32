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

// Dispatches are this many groups wide, to stay under the limit on each axis.
const uint ROW = 8192;

// Grows the indirect dispatch at `arguments.at[0..3]` to at least `groups` groups, `depth` deep.
void growDispatch(MutableWords arguments, uint groups, uint depth) {
    atomicMax(arguments.at[0], min(groups, ROW));
    atomicMax(arguments.at[1], (groups + ROW - 1) / ROW);
    arguments.at[2] = depth;
}

uint groupNumber() {
    return gl_WorkGroupID.y * ROW + gl_WorkGroupID.x;
}

#define THREAD_NUMBER (groupNumber() * gl_WorkGroupSize.x + gl_LocalInvocationID.x)

#endif
