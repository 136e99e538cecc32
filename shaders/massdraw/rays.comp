#version 460
// Finds the nearest triangle along each ray. Groups along z take a ray each. A result is the
// complement of distance above slot, so that the greatest wins and zero means a miss.
#define WALKS_TRIANGLES
#include "lib/queries.glsl"

vec3 origin, direction;
float reach;

bool visitsMaterial(Material material) {
    return true;
}

void visitTriangle(uint slot, Instance instance, Material material, Triangle t) {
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
        raiseKey(query.results, gl_WorkGroupID.z, ~packUint2x32(uvec2(slot, floatBitsToUint(abs(along)))));
    }
}

// Whether the ray meets the sphere around the instance's bounds.
bool mayHit(Instance instance) {
    vec3 center;
    mat3 axes;
    boundsOf(instance, center, axes);
    vec3 offset = center - origin;
    float radius = length(abs(axes[0]) + abs(axes[1]) + abs(axes[2])) + 1e-6 * sumAbs(offset);
    return distance(offset, direction * clamp(dot(offset, direction), 0.0, reach)) <= radius;
}

void main() {
    origin = inputVector(7 * gl_WorkGroupID.z);
    direction = inputVector(7 * gl_WorkGroupID.z + 3);
    reach = query.inputs.at[7 * gl_WorkGroupID.z + 6];
    Instance instance;
    walkTriangles(findInstance(THREAD_NUMBER, instance) && mayHit(instance) ? 0 : NONE);
}
