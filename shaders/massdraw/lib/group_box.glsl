// The box around what a group's threads bring.
#ifndef GROUP_BOX_GLSL
#define GROUP_BOX_GLSL

#include "keys.glsl"

// Maxima that start at zero, as sortable bits: of minus the low corner, then of the high one.
shared uint groupBox[6];

// All threads call this, and a barrier follows.
void clearGroupBox() {
    if (gl_LocalInvocationID.x < 6) groupBox[gl_LocalInvocationID.x] = 0;
}

void widenGroupBox(vec3 center, vec3 reach) {
    for (uint axis = 0; axis < 3; axis++) {
        uint low = subgroupMax(sortable(reach[axis] - center[axis])), high = subgroupMax(sortable(reach[axis] + center[axis]));
        if (subgroupElect()) {
            atomicMax(groupBox[axis], low);
            atomicMax(groupBox[3 + axis], high);
        }
    }
}

// Both are NaN for a box that nothing has widened.
void cornersOf(uint box[6], out vec3 low, out vec3 high) {
    low = -vec3(fromSortable(box[0]), fromSortable(box[1]), fromSortable(box[2]));
    high = vec3(fromSortable(box[3]), fromSortable(box[4]), fromSortable(box[5]));
}

#endif
