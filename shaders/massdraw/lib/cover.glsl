// Which pixels a triangle covers, and at what depth. It snaps to the hardware's sub-pixel grid and
// uses its top-left rule, so the two meet exactly.
#ifndef COVER_GLSL
#define COVER_GLSL

#include "geometry.glsl"

// In 256ths of a pixel. The clamp matters only where a material displaces further than it says.
ivec2 snapToGrid(vec4 clip) {
    precise vec2 ndc = clip.xy * (1.0 / clip.w);
    vec2 screen = clamp(ndcToScreen(ndc), -8192.0, 24576.0);
    return ivec2(roundEven(screen * frame.subpixel_steps) * (256.0 / frame.subpixel_steps));
}

int64_t cross64(ivec2 a, ivec2 b) {
    return int64_t(a.x) * b.y - int64_t(a.y) * b.x;
}

// Not negative where `at` is inside the edge, and changes by whole numbers from pixel to pixel.
// Edges are under 2^23 long and cross at most a tile, so past the clamp no step changes the sign.
int edgeAt(ivec2 from, ivec2 edge, ivec2 at) {
    bool topLeft = edge.y < 0 || (edge.y == 0 && edge.x > 0);
    int64_t value = (cross64(edge, at - from) - (topLeft ? 0 : 1)) >> 8;
    return int(clamp(value, -(1l << 30), 1l << 30));
}

// A triangle within a box of pixels, which are counted from `low` and end at `last`.
struct PixelCover {
    ivec2 low, last;
    // Its three edge functions at `low`, and their steps.
    ivec3 first, across, down;
    // Depth: its steps, and its value at `low`.
    vec3 plane;
    float farthest, nearest;
    uint layeredCode;
};

// False if the triangle is turned away, or misses the pixels from `low` to `high`. The box starts
// `skip` into the triangle's own. The triangle must need no clipping.
bool findCover(Triangle t, Instance instance, Material material, ivec2 low, ivec2 high, ivec2 skip, out PixelCover cover) {
    ivec2 a = snapToGrid(t.a.clip), b = snapToGrid(t.b.clip), c = snapToGrid(t.c.clip);
    low = max(low, (min(a, min(b, c)) + 127) >> 8) + skip;
    high = min(high, (max(a, max(b, c)) - 128) >> 8);
    if (any(greaterThan(low, high))) return false;

    // With y down, a front has a negative area.
    int64_t area = cross64(b - a, c - a);
    if (area == 0 || ((material.flags & DOUBLE_SIDED) == 0 && (area < 0) == isMirrored(instance))) return false;
    vec3 z = vec3(t.a.clip.z / t.a.clip.w, t.b.clip.z / t.b.clip.w, t.c.clip.z / t.c.clip.w);
    if (isnan(z.x + z.y + z.z)) return false;
    vec2 ab = vec2(b - a), ac = vec2(c - a), rise = z.yz - z.x;
    vec2 slope = vec2(rise.x * ac.y - rise.y * ab.y, rise.y * ab.x - rise.x * ac.x) / float(area);
    if (area < 0) {
        ivec2 swapped = b;
        b = c;
        c = swapped;
    }

    ivec2 start = low * 256 + 128;
    cover = PixelCover(low, high - low,
        ivec3(edgeAt(a, b - a, start), edgeAt(b, c - b, start), edgeAt(c, a - c, start)),
        ivec3(a.y - b.y, b.y - c.y, c.y - a.y), ivec3(b.x - a.x, c.x - b.x, a.x - c.x),
        vec3(slope * 256.0, z.x + dot(slope, vec2(start - a))),
        min(z.x, min(z.y, z.z)), max(z.x, max(z.y, z.z)), instance.layeredCode);
    return true;
}

float coverDepthAt(PixelCover cover, ivec2 at) {
    return clamp(dot(cover.plane.xy, vec2(at)) + cover.plane.z, cover.farthest, cover.nearest);
}

uint depthCodeAt(PixelCover cover, ivec2 at) {
    return depthCode(coverDepthAt(cover, at), cover.layeredCode);
}

bool coversPixel(PixelCover cover, ivec2 at) {
    ivec3 edges = cover.first + cover.across * at.x + cover.down * at.y;
    return (edges.x | edges.y | edges.z | (cover.last.x - at.x) | (cover.last.y - at.y)) >= 0 && coverDepthAt(cover, at) >= 0.0;
}

#endif
