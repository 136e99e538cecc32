#version 460
// Lists the instances whose bounds touch a sphere or a box. The first result is their number.
#include "lib/queries.glsl"

// Two boxes touch unless the normal of a face, or one at right angles to an edge of each, parts them.
bool touchesBox(vec3 offset, mat3 axes, vec3 halfSize, float margin) {
    mat3 world = mat3(1.0);
    for (int test = 0; test < 15; test++) {
        vec3 normal = test < 3 ? world[test]
            : test < 6 ? cross(axes[test % 3], axes[(test + 1) % 3]) : cross(world[test % 3], axes[test / 3 - 2]);
        float reach = dot(abs(normal), halfSize) + sumAbs(normal * axes) + margin * length(normal);
        if (!(abs(dot(offset, normal)) <= reach)) return false;
    }
    return true;
}

// Moves a point of the box towards the sphere's centre along each edge in turn. One round is
// exact without shear, and more close in with it.
bool touchesSphere(vec3 offset, mat3 axes, float radius) {
    vec3 along = vec3(0.0);
    for (int turn = 0; turn < 48; turn++) {
        vec3 axis = axes[turn % 3];
        float step = dot(axis, axis) > 0.0 ? -dot(offset + axes * along, axis) / dot(axis, axis) : 0.0;
        along[turn % 3] = clamp(along[turn % 3] + step, -1.0, 1.0);
    }
    return length(offset + axes * along) <= radius;
}

void main() {
    Instance instance;
    if (!findInstance(THREAD_NUMBER, instance)) return;
    vec3 center, halfSize = inputVector(3);
    mat3 axes;
    float margin = boundsOf(instance, center, axes), radius = query.inputs.at[6];
    vec3 offset = center - inputVector(0);
    vec3 reach = abs(axes[0]) + abs(axes[1]) + abs(axes[2]) + halfSize + radius + margin;
    if (!all(lessThanEqual(abs(offset), reach)) || !(sumAbs(reach) < 1e30)) return;
    if (radius > 0.0 ? touchesSphere(offset, axes, radius + margin) : touchesBox(offset, axes, halfSize, margin)) {
        uint place = atomicAdd(MutableWords(query.results).at[0], 1);
        if (place < query.room) query.results.at[1 + place] = THREAD_NUMBER;
    }
}
