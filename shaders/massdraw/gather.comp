#version 460
// Gathers a still batch into clusters of neighbours. A thread per instance; the frame's origin is
// the batch's. MEASURE finds the batch's bounds, ENCODE gives each instance a key along a
// space-filling curve, and after a sort by those, BOUND finds each cluster's box. REFIT does
// that again for the cluster of each instance in `keys`, with a group for each.
#include "lib/culling.glsl"
#include "lib/group_box.glsl"

layout(local_size_x = CLUSTER) in;

const uint MEASURE = 0, ENCODE = 1, BOUND = 2, REFIT = 3;

layout(push_constant, scalar) uniform Push {
    // The box around the batch, in the form of `groupBox`.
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

// The greatest draw distance, as sortable bits.
shared uint furthest;

// Halves the longest side again and again, so a flat world spends no bits on its height.
uint curveKey(vec3 point) {
    vec3 low, high;
    cornersOf(uint[](extremes.at[0], extremes.at[1], extremes.at[2], extremes.at[3], extremes.at[4], extremes.at[5]), low, high);
    vec3 size = high - low;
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
    clearGroupBox();
    if (local == 0) furthest = 0;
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
            widenGroupBox(center, reach);
            atomicMax(furthest, sortable((frame.models + instance.model).draw_distance));
        }
    }
    barrier();

    if (step == MEASURE && local < 6) atomicMax(extremes.at[local], groupBox[local]);
    if (step >= BOUND && local == 0) {
        // A cluster with nothing finite in it gets NaN, which is culled.
        Box box = boxes + cluster;
        vec3 low, high;
        cornersOf(groupBox, low, high);
        box.low = low;
        box.high = high;
        box.draw_distance = fromSortable(furthest);
    }
}
