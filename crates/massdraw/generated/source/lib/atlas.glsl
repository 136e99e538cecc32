// Samples textures that share atlas arrays. Each mip level is a rectangle of its own, and the
// filter wraps each texel within it, so nothing bleeds and no padding is needed.
#ifndef ATLAS_GLSL
#define ATLAS_GLSL

#include "tables.glsl"

// A bit per atlas that holds anything.
layout(constant_id = 2) const uint ATLASES = 0;

// One per format: sRGB in RGBA8, BC1, BC3 and BC7, and plain RGBA8.
layout(binding = 4) uniform texture2DArray atlas_0;
layout(binding = 5) uniform texture2DArray atlas_1;
layout(binding = 6) uniform texture2DArray atlas_2;
layout(binding = 7) uniform texture2DArray atlas_3;
layout(binding = 10) uniform texture2DArray atlas_4;

vec4 atlasTexel(uint atlas, ivec3 at) {
    if ((ATLASES & 2) != 0 && atlas == 1) return texelFetch(atlas_1, at, 0);
    if ((ATLASES & 4) != 0 && atlas == 2) return texelFetch(atlas_2, at, 0);
    if ((ATLASES & 8) != 0 && atlas == 3) return texelFetch(atlas_3, at, 0);
    if ((ATLASES & 16) != 0 && atlas == 4) return texelFetch(atlas_4, at, 0);
    return texelFetch(atlas_0, at, 0);
}

// Brings a coordinate into 0..1. NaN goes to 0.
float wrapCoordinate(float u, uint wrap) {
    if (wrap == WRAP_REPEAT) u = fract(u);
    if (wrap == WRAP_MIRROR) u = 1.0 - abs(2.0 * fract(0.5 * u) - 1.0);
    return u > 0.0 ? min(u, 1.0) : 0.0;
}

// A copy of a region, with the size of its first level.
struct Sampling {
    uint first_level;
    uint levels;
    uint atlas;
    uvec2 wrap;
    uint flags;
    vec2 size;
};

Sampling samplingOf(uint id) {
    Region it = frame.regions + id;
    return Sampling(it.first_level, it.levels, it.atlas, uvec2(it.wrap[0], it.wrap[1]), it.flags,
        vec2((frame.levels + it.first_level).size));
}

vec4 sampleLevel(Sampling region, uint number, vec2 uv, bool keepCoverage) {
    Level level = frame.levels + (region.first_level + number);
    ivec2 size = level.size;
    ivec3 origin = level.origin;
    uint atlas = region.atlas;
    vec2 at = uv * vec2(size);
    vec4 color;
    if ((region.flags & NEAREST) != 0) {
        color = atlasTexel(atlas, origin + ivec3(min(ivec2(at), size - 1), 0));
    } else {
        vec2 corner = floor(at - 0.5), weight = at - 0.5 - corner;
        // A tap is at most one texel outside. Mirroring and clamping both repeat the edge there.
        bvec2 repeats = equal(region.wrap, uvec2(WRAP_REPEAT));
        ivec2 low = ivec2(corner), high = low + 1;
        low = mix(low, mix(ivec2(0), size - 1, repeats), lessThan(low, ivec2(0))) + origin.xy;
        high = mix(high, mix(size - 1, ivec2(0), repeats), greaterThanEqual(high, size)) + origin.xy;
        vec4 top = mix(atlasTexel(atlas, ivec3(low, origin.z)), atlasTexel(atlas, ivec3(high.x, low.y, origin.z)), weight.x);
        vec4 bottom = mix(atlasTexel(atlas, ivec3(low.x, high.y, origin.z)), atlasTexel(atlas, ivec3(high, origin.z)), weight.x);
        color = mix(top, bottom, weight.y);
    }
    if (keepCoverage) color.a *= level.coverage;
    return color;
}

// `dx` and `dy` are how `uv` changes from one pixel to the next. A test of whether it `cutsOut`
// reads the nearest level alone, whose coverage is known.
vec4 sampleAt(Sampling region, vec2 uv, vec2 dx, vec2 dy, bool cutsOut) {
    dx *= region.size;
    dy *= region.size;
    float lod = 0.5 * log2(max(dot(dx, dx), dot(dy, dy)));
    lod = lod > 0.0 ? min(lod, float(region.levels - 1)) : 0.0;
    // Sixteen steps between levels are smooth enough, and spare a second level where one all but fits.
    lod = cutsOut || (region.flags & NEAREST) != 0 ? ceil(lod - 0.5) : round(lod * 16.0) / 16.0;
    uv = vec2(wrapCoordinate(uv.x, region.wrap[0]), wrapCoordinate(uv.y, region.wrap[1]));
    vec4 color = sampleLevel(region, uint(lod), uv, cutsOut);
    if (!cutsOut && fract(lod) > 0.0) color = mix(color, sampleLevel(region, uint(lod) + 1, uv, false), fract(lod));
    return color;
}

#endif
