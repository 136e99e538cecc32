#version 460
// Culls the meshlets of large, dense instances. A group per task, and a thread per meshlet.
//
// The early phase tests against the last frame's pyramid, as a guess. What it holds back, the late
// phase tests against this frame's.
#include "lib/culling.glsl"
#include "lib/lists.glsl"

layout(local_size_x = TASK) in;

// Whether every triangle shows its back. The test is in the mesh's space, so any scale is fine.
bool facesAway(Meshlet meshlet, mat4x3 toWorld) {
    vec3 focus = inverse(mat3(toWorld)) * (frame.focus.xyz - toWorld[3] * frame.focus.w);
    vec3 sight = meshlet.center * frame.focus.w - focus;
    // The margin is for triangles so nearly edge-on that snapping turns them over.
    float cutoff = meshlet.cone_cutoff + 0.05;
    return dot(sight, meshlet.cone_axis) > cutoff * length(sight) + length(meshlet.half_size) * frame.focus.w;
}

void main() {
    Task task = lists.tasks.at[GROUP_NUMBER];
    uint bit = 1u << gl_LocalInvocationID.x, number = task.first_meshlet + gl_LocalInvocationID.x;
    if ((task.waiting & bit) == 0) return;
    Instance instance = loadInstance(frame.spans + (task.item.x >> 8), task.item.y);
    Meshlet meshlet = frame.meshlets + number;
    Part part = Part(meshlet);
    Material material = materialOf(instance, part);

    mat4x3 toWorld = geometryToWorld(instance);
    float margin = inWorldUnits(instance, material.displacement.x);
    Footprint f = footprintOf(toWorld * vec4(meshlet.center, 1.0), scaledColumns(toWorld, meshlet.half_size), margin, instance.layeredCode);
    bool canFaceAway = (material.flags & DOUBLE_SIDED) == 0 && margin == 0.0;
    bool shows = material.group < frame.opaque_groups && f.verdict == VISIBLE && !(canFaceAway && facesAway(meshlet, toWorld));
    if (shows && (frame.flags & (OCCLUSION | FROZEN)) == OCCLUSION && isOccluded(f)) {
        if (lists.phase == 0) return;
        shows = false;
    }
    atomicAnd(lists.tasks.at[GROUP_NUMBER].waiting, ~bit);
    countMany(MESHLETS_TESTED, 1);
    if (!shows) return;
    countMany(MESHLETS, 1);
    countGeometry(part.triangles, part.vertices);

    uint entry = atomicAdd((lists.tallies + TALLY_ENTRIES).count, 2), route = routeOfPart(task.item.x, material);
    lists.entries.at[entry] = uvec2(task.item.x >> 8, task.item.y);
    lists.entries.at[entry + 1] = uvec2(IS_MESHLET + number, 0);
    if (route < DRAW_ROUTES) {
        noteHardwareDraw();
        uint place = atomicAdd(routeTally(material.group, route).count, 1);
        lists.meshlet_draws.at[(material.group * DRAW_ROUTES + route) * MESHLET_ROOM + place] = drawOfPart(part, 1, IS_MESHLET + entry);
    } else {
        addJob(material.group, route, (task.item.x >> 6) & 3, IS_MESHLET + number, entry, 1, false);
    }
}
