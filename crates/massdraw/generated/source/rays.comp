#version 460
// Finds the nearest triangle along each ray. A group takes 256 instances, and along z a run of
// rays. A result is the complement of distance above slot, so that the greatest wins and zero
// means a miss.
#define WALKS_TRIANGLES
#include "lib/queries.glsl"
#include "lib/group_box.glsl"

vec3 origin, direction;
float reach;

void loadRay(uint ray) {
    origin = inputVector(7 * ray);
    direction = inputVector(7 * ray + 3);
    reach = query.inputs.at[7 * ray + 6];
}

bool visitsMaterial(Material material) {
    return true;
}

void visitTriangle(uint slot, uint ray, Instance instance, Material material, Triangle t) {
    loadRay(ray);
    vec3 start = origin - instance.toWorld[3];
    vec3 a = t.a.offset, b = t.b.offset, c = t.c.offset, normal = cross(b - a, c - a);
    float along = dot(a - start, normal) / dot(direction, normal);
    if (!(along >= 0.0 && along <= reach)) return;
    // Seen along the ray from its point nearest the instance, which keeps the numbers small. An
    // edge gives the opposite value in the triangle across it, so no ray slips between the two.
    vec3 near = start - direction * dot(start, direction);
    a -= near;
    b -= near;
    c -= near;
    precise vec3 sides = direction * mat3(a.yzx * b.zxy - a.zxy * b.yzx, b.yzx * c.zxy - b.zxy * c.yzx, c.yzx * a.zxy - c.zxy * a.yzx);
    if (all(greaterThanEqual(sides, vec3(0.0))) || all(lessThanEqual(sides, vec3(0.0)))) {
        raiseKey(query.results, ray, ~packUint2x32(uvec2(slot, floatBitsToUint(abs(along)))));
    }
}

bool meetsSphere(uint ray, vec3 center, float radius) {
    loadRay(ray);
    vec3 offset = center - origin;
    return distance(offset, direction * clamp(dot(offset, direction), 0.0, reach)) <= radius + 1e-6 * sumAbs(offset);
}

// The rays that come near the box around the group's instances.
shared uint nearRays[gl_WorkGroupSize.x];
shared uint nearCount;

void main() {
    uint local = gl_LocalInvocationID.x, slot = slotAt(THREAD_NUMBER);
    clearGroupBox();
    if (local == 0) nearCount = 0;
    barrier();

    Instance instance;
    vec3 center;
    float radius;
    bool present = findInstance(slot, instance);
    if (present) {
        mat3 axes;
        boundsOf(instance, center, axes);
        radius = length(abs(axes[0]) + abs(axes[1]) + abs(axes[2]));
        present = sumAbs(center) + radius < 1e18;
    }
    if (present) widenGroupBox(center, vec3(radius));
    barrier();

    // With no instances the box is NaN, which no ray meets.
    vec3 low, high;
    cornersOf(groupBox, low, high);
    float around = 0.5 * distance(low, high) + 1e-6 * (sumAbs(low) + sumAbs(high));
    uint ray = gl_WorkGroupID.z * query.rays_per_group + local;
    if (local < query.rays_per_group && ray < query.rays && meetsSphere(ray, 0.5 * (low + high), around)) nearRays[atomicAdd(nearCount, 1)] = ray;
    barrier();

    // In each round, every thread brings the next ray that meets its instance.
    for (uint next = 0;; next++) {
        while (present && next < nearCount && !meetsSphere(nearRays[next], center, radius)) next++;
        bool meets = present && next < nearCount;
        if (!walkTriangles(slot, meets ? 0 : NONE, meets ? nearRays[next] : 0)) return;
    }
}
