// Dispatches of any number of groups, in rows.
#ifndef DISPATCH_GLSL
#define DISPATCH_GLSL

#include "tables.glsl"

// Dispatches are this many groups wide, to stay under the limit on each axis.
const uint ROW = 8192;

// Grows the indirect dispatch at `arguments.at[0..3]` to at least `groups` groups, `depth` deep.
void growDispatch(MutableWords arguments, uint groups, uint depth) {
    atomicMax(arguments.at[0], min(groups, ROW));
    atomicMax(arguments.at[1], (groups + ROW - 1) / ROW);
    arguments.at[2] = depth;
}

// Macros, so that other stages can include this file.
#define GROUP_NUMBER (gl_WorkGroupID.y * ROW + gl_WorkGroupID.x)
#define THREAD_NUMBER (GROUP_NUMBER * gl_WorkGroupSize.x + gl_LocalInvocationID.x)

#endif
