// Decides whether an instance or a cluster can show, and at which level of detail.
#ifndef CULLING_GLSL
#define CULLING_GLSL

#include "instance.glsl"
#include "statistics.glsl"

// Where a box lands on screen. Every bound errs on the side of showing it.
struct Footprint {
    // VISIBLE, or the statistic that says why not.
    uint verdict;
    // The pixels whose centres it may cover, inclusive.
    ivec2 low, high;
    uint nearestDepth;
    float nearestW;
    // Its longer side in pixels, before clipping to the screen.
    float extent;
    // It is behind the near plane and near enough to the screen for fixed-point edges.
    bool contained;
};

// Covers the snapping of corners to sub-pixels.
const float SNAP_MARGIN = 0.02;
// Covers the rounding of interpolated depth, in depth codes, so that nothing hides itself.
const uint DEPTH_MARGIN = 32;

float sumAbs(vec3 v) {
    return abs(v.x) + abs(v.y) + abs(v.z);
}

// The box has half-edges `axes` around `center`, and is grown by `margin` in every direction.
Footprint footprintOf(vec3 center, mat3 axes, float margin, uint layeredCode) {
    // Rounding moves a corner by a few units in the last place of the coordinates.
    margin += 4e-7 * (sumAbs(center) + sumAbs(frame.eye));
    vec4 c = toClip(center), slack = margin * frame.clip_scale;
    mat4x3 rows = transpose(mat3x4(frame.world_to_clip) * axes);
    if (layeredCode != 0) {
        // Only the order counts, so any depth within the range will do here.
        c.z = 0.5 * c.w;
        rows[2] = 0.5 * rows[3];
        slack.z = 0.5 * slack.w;
    }

    Footprint f;
    f.nearestW = c.w - sumAbs(rows[3]) - slack.w;
    f.low = ivec2(0);
    f.high = ivec2(frame.size) - 1;
    f.nearestDepth = NONE;
    f.extent = 1e9;
    f.contained = false;
    f.verdict = VISIBLE;

    float nearReach = sumAbs(rows[3] - rows[2]) + slack.w + slack.z;
    if (c.w - c.z > nearReach && f.nearestW > 0.0) {
        // A corner is off the centre by (dx - x dw) / w on screen, and its w is at least nearestW.
        vec3 ndc = c.xyz / c.w;
        vec3 reach = vec3(sumAbs(rows[0] - ndc.x * rows[3]), sumAbs(rows[1] - ndc.y * rows[3]),
                          sumAbs(rows[2] - ndc.z * rows[3]));
        reach = (reach + slack.xyz + abs(ndc) * slack.w) / f.nearestW;
        vec2 middle = ndcToScreen(ndc.xy), radius = reach.xy * vec2(frame.size) * 0.5 + SNAP_MARGIN;
        vec2 low = middle - radius, high = middle + radius, size = vec2(frame.size);
        f.extent = 2.0 * max(radius.x, radius.y);
        f.contained = isInGuardBand(low, high);
        f.low = ivec2(ceil(clamp(low, vec2(0.0), size) - 0.5));
        f.high = ivec2(floor(clamp(high, vec2(0.0), size) - 0.5));
        f.nearestDepth = layeredCode != 0 ? layeredCode : depthCode(ndc.z + reach.z) + DEPTH_MARGIN;
        if (any(greaterThan(f.low, f.high))) f.verdict = BETWEEN_PIXELS;
        bool onScreen = all(greaterThanEqual(low, vec2(0.0))) && all(lessThanEqual(high, size));
        if (onScreen && ndc.z >= 0.0) return f;
    }
    // Written so that NaN counts as outside.
    bool inside = c.w - c.z >= -nearReach && c.z >= -sumAbs(rows[2]) - slack.z;
    for (int axis = 0; axis < 2; axis++) {
        float grown = c.w + slack.w + slack[axis];
        inside = inside && grown - c[axis] >= -sumAbs(rows[3] - rows[axis])
            && grown + c[axis] >= -sumAbs(rows[3] + rows[axis]);
    }
    if (!inside) f.verdict = OUTSIDE;
    return f;
}

// Whether all of the footprint is behind what the depth pyramid holds.
bool isOccluded(Footprint f) {
    // The finest level at which the footprint spans at most five texels each way.
    ivec2 span = f.high - f.low;
    uint level = uint(clamp(findMSB(max(span.x, span.y)) - 1, 0, int(PYRAMID_LEVELS) - 1));
    uint start = levelStart(level), width = levelSize(level).x;
    uvec2 low = uvec2(f.low) >> level, high = uvec2(f.high) >> level;
    // Four reads at a time, which do not wait for one another.
    for (uint y = low.y; y <= high.y; y += 2) {
        uvec2 rows = start + uvec2(y, min(y + 1, high.y)) * width;
        for (uint x = low.x; x <= high.x; x += 2) {
            uvec4 at = rows.xxyy + uvec2(x, min(x + 1, high.x)).xyxy;
            MutableWords depths = frame.pyramid;
            if (min(min(depths.at[at.x], depths.at[at.y]), min(depths.at[at.z], depths.at[at.w])) <= f.nearestDepth) return false;
        }
    }
    return true;
}

vec2 displacementOf(Instance instance) {
    return instance.material != 0
        ? (frame.materials + instance.material).displacement : (frame.models + instance.model).displacement;
}

// A vertex function may move a vertex in the mesh's units or in the world's.
float inWorldUnits(Instance instance, float displacement) {
    return displacement > 0.0 ? displacement * max(1.0, largestStretch(mat3(instance.toWorld))) : 0.0;
}

mat3 scaledColumns(mat4x3 m, vec3 scale) {
    return mat3(m[0] * scale.x, m[1] * scale.y, m[2] * scale.z);
}

// The instance's bounds: a box around `center` with half-edges `axes`, grown by the result.
float boundsOf(Instance instance, out vec3 center, out mat3 axes) {
    mat4x3 toWorld = geometryToWorld(instance);
    Model model = frame.models + instance.model;
    center = toWorld * vec4(model.center, 1.0);
    axes = scaledColumns(toWorld, model.half_size);
    return inWorldUnits(instance, displacementOf(instance).x);
}

// What becomes of one instance in this view.
struct Fate {
    Footprint footprint;
    uint level;
    Lod lod;
    // The most that an edge of one of its triangles can measure on screen.
    float edgePixels;
    // About what a usual one measures.
    float usualPixels;
};

Fate fateOf(Instance instance, bool testOcclusion) {
    Model model = frame.models + instance.model;
    vec3 center;
    mat3 axes;
    float margin = boundsOf(instance, center, axes);
    Footprint f = footprintOf(center, axes, margin, instance.layeredCode);
    if ((frame.flags & CULL) == 0) f.verdict = VISIBLE;
    else if (f.verdict == VISIBLE && testOcclusion && isOccluded(f)) f.verdict = OCCLUDED;

    // Culling on or off, nothing comes of an instance that is empty, not finite or too far.
    float size = sumAbs(axes[0]) + sumAbs(axes[1]) + sumAbs(axes[2]);
    bool drawable = size + margin > 0.0 && size + sumAbs(center) < 1e30 && model.parts > 0;
    if (!drawable) f.verdict = OUTSIDE;
    else if (distance(center, frame.eye) > model.draw_distance) f.verdict = TOO_FAR;

    Fate fate = Fate(f, 0, frame.lods + model.first_lod, 1e30, 0.0);
    if (f.verdict != VISIBLE || f.nearestW <= 0.0) return fate;
    // Towards the edge of a perspective picture, a step in depth moves a point on screen too.
    float slant = frame.clip_scale.w > 0.0 ? distance(center, frame.eye) * frame.clip_scale.w / toClip(center).w : 1.0;
    float worldPixels = slant * frame.pixels_per_unit / f.nearestW;
    float unitPixels = largestStretch(mat3(geometryToWorld(instance))) * worldPixels;
    float allowed = frame.lod_pixels - 2.0 * inWorldUnits(instance, displacementOf(instance).y) * worldPixels;
    while (fate.level + 1 < model.lods && (fate.lod + 1).error * unitPixels < allowed) {
        fate.level++;
        fate.lod = fate.lod + 1;
    }
    fate.usualPixels = min(f.extent, fate.lod.usual_edge * unitPixels);
    fate.edgePixels = min(f.extent, fate.lod.longest_edge * unitPixels + 2.0 * margin * worldPixels);
    return fate;
}

bool hasSmallTriangles(Fate fate) {
    return fate.footprint.contained && fate.edgePixels <= frame.compute_extent;
}

// What needs clipping goes to hardware, even where compute is forced.
bool goesToCompute(Fate fate) {
    return hasSmallTriangles(fate) || (fate.footprint.contained && (frame.flags & FORCE_COMPUTE) != 0);
}

// Counts an instance's fate in the statistics. `rasteriser` is BY_HARDWARE, BY_COMPUTE, or NONE if that is not known yet.
void countFate(Instance instance, Fate fate, uint rasteriser) {
    countOne(fate.footprint.verdict);
    if (fate.footprint.verdict == VISIBLE) {
        if (rasteriser != NONE) countOne(rasteriser);
        countOne(BY_LOD + fate.level);
        countMany(SUBMESHES, fate.lod.parts);
        if (hasClip(instance)) {
            countMany(SKINNED, 1);
            countMany(PLAYING, uint(readFloats(instance, ANIMATION, 3).z != 0.0));
        }
    }
}

void countGeometry(uint triangles, uint vertices) {
    countMany(TRIANGLES, triangles);
    countMany(VERTICES, vertices);
}

#endif
