#version 460
// Gathers a still batch into clusters of neighbours. A thread per instance; the frame's origin is
// the batch's. MEASURE finds the batch's bounds, ENCODE gives each instance a key along a
// space-filling curve, and after a sort by those, BOUND finds each cluster's box. REFIT does
// that again for the cluster of each instance in `keys`, with a group for each.
#include "lib/culling.glsl"

layout(local_size_x = CLUSTER) in;

const uint MEASURE = 0, ENCODE = 1, BOUND = 2, REFIT = 3;

layout(push_constant, scalar) uniform Push {
    // Maxima that start at zero, as sortable bits: of minus the low corner, then of the high one.
    MutableWords extremes;
    MutableWords keys;
    MutableWords clustered;
    // Per instance, its cluster.
    MutableWords homes;
    Box boxes;
    uint groups;
    uint batch;
    uint step;
};

// As `extremes`, then the draw distance.
shared uint most[7];

// Halves the longest side again and again, so a flat world spends no bits on its height.
uint curveKey(vec3 point) {
    vec3 low = -vec3(fromSortable(extremes.at[0]), fromSortable(extremes.at[1]), fromSortable(extremes.at[2]));
    vec3 size = vec3(fromSortable(extremes.at[3]), fromSortable(extremes.at[4]), fromSortable(extremes.at[5])) - low;
    point -= low;
    uint key = 0;
    for (uint bit = 0; bit < 32; bit++) {
        vec3 axis = size.x >= max(size.y, size.z) ? vec3(1, 0, 0) : size.y >= size.z ? vec3(0, 1, 0) : vec3(0, 0, 1);
        size -= 0.5 * axis * size;
        bool upper = dot(point - size, axis) >= 0.0;
        if (upper) point -= axis * size;
        key = key << 1 | uint(upper);
    }
    return key;
}

void main() {
    Span span = frame.spans + batch;
    if (GROUP_NUMBER >= groups) return;
    uint cluster = step == REFIT ? homes.at[keys.at[GROUP_NUMBER]] : GROUP_NUMBER;
    uint local = gl_LocalInvocationID.x, place = cluster * CLUSTER + local;
    if (local < 7) most[local] = 0;
    barrier();

    if (place < span.batch_len) {
        Instance instance = loadInstance(span, step >= BOUND ? clustered.at[place] : place);
        if (step == BOUND) homes.at[instance.index] = cluster;
        vec3 center;
        mat3 axes;
        float margin = boundsOf(instance, center, axes);
        vec3 reach = abs(axes[0]) + abs(axes[1]) + abs(axes[2]) + margin;
        if (has(instance, BILLBOARD) || has(instance, UPRIGHT)) {
            // It may turn any way around its position.
            vec3 position;
            mat4x3 shape;
            readPlacement(instance, position, shape);
            reach = vec3(distance(center, position) + length(reach));
            center = position;
        }
        bool finite = sumAbs(center) + sumAbs(reach) < 2e30;
        if (step == ENCODE) {
            keys.at[place] = finite ? curveKey(center) : NONE;
            clustered.at[place] = place;
        } else if (finite) {
            for (uint axis = 0; axis < 3; axis++) {
                atomicMax(most[axis], sortable(reach[axis] - center[axis]));
                atomicMax(most[3 + axis], sortable(reach[axis] + center[axis]));
            }
            atomicMax(most[6], sortable((frame.models + instance.model).draw_distance));
        }
    }
    barrier();

    if (step == MEASURE && local < 6) atomicMax(extremes.at[local], most[local]);
    if (step >= BOUND && local == 0) {
        // A cluster with nothing finite in it gets NaN, which is culled.
        Box box = boxes + cluster;
        box.low = -vec3(fromSortable(most[0]), fromSortable(most[1]), fromSortable(most[2]));
        box.high = vec3(fromSortable(most[3]), fromSortable(most[4]), fromSortable(most[5]));
        box.draw_distance = fromSortable(most[6]);
    }
}
