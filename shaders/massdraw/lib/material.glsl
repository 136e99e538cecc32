// A material, written once for every path: its vertex, alpha and surface functions.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include "functions.glsl"

// A function that was not found takes its name here, so that one with the wrong parameters is an
// error instead of being passed over.
#ifndef HAS_VERTEX_FUNCTION
const bool vertex = false; // Write: void vertex(inout Vertex v, Instance instance)
#endif
#ifndef HAS_ALPHA_FUNCTION
const bool alpha = false; // Write: float alpha(float builtIn, Fragment f, Instance instance)
#endif
#ifndef HAS_SURFACE_FUNCTION
const bool surface = false; // Write: void surface(inout Surface s, Fragment f, Instance instance)
#endif

// Texture, vertex colour, material colour, greyscale and tint, in that order. Alpha is straight
// unless the material is premultiplied.
vec4 builtInColor(Fragment f, Instance instance, Material material) {
    vec4 color = f.color * material.color;
    uint id = ATLASES == 0 ? 0 : readIndex(instance, CELL, frame.region_count, material.texture);
    if (id != 0) {
        mat3x2 transform = material.uv_transform;
        if (has(instance, TILING)) {
            vec4 tiling = readFloats(instance, TILING, 4);
            transform = mat3x2(transform[0] * tiling.xy, transform[1] * tiling.xy, transform[2] * tiling.xy + tiling.zw);
        }
        Region region = frame.regions + id;
        vec4 texel = sampleRegion(region, transform * vec3(f.uv, 1.0), mat2(transform) * f.uvDx,
            mat2(transform) * f.uvDy, (material.flags & CUTOUT) != 0);
        bool holds = (region.flags & HOLDS_PREMULTIPLIED) != 0, wants = (material.flags & PREMULTIPLIED) != 0;
        if (wants && !holds) texel.rgb *= texel.a;
        if (holds && !wants && texel.a > 0.0) texel.rgb /= texel.a;
        color *= texel;
    }
    if (has(instance, GREYSCALE)) {
        float luminance = dot(color.rgb, vec3(0.2126, 0.7152, 0.0722));
        color.rgb = mix(color.rgb, vec3(luminance), readFloats(instance, GREYSCALE, 1).x);
    }
    if (has(instance, COLOR)) {
        vec4 tint = unpackUnorm4x8(readUint(instance, COLOR));
        color *= vec4(srgbToLinear(tint.rgb), tint.a);
    }
    if (has(instance, LINEAR_COLOR)) color *= readFloats(instance, LINEAR_COLOR, 4);
    return color;
}

// Whether a cutout material keeps a fragment whose alpha, after the alpha function, is `opacity`.
bool passesCutoff(float opacity, Instance instance, Material material) {
    return opacity >= (has(instance, CUTOFF) ? readFloats(instance, CUTOFF, 1).x : material.cutoff);
}

vec4 colorAt(Fragment f, Instance instance, Material material) {
    vec4 color = builtInColor(f, instance, material);
#ifdef HAS_ALPHA_FUNCTION
    color.a = alpha(color.a, f, instance);
#endif
    return color;
}

bool isOpaqueAt(Fragment f, Instance instance, Material material) {
    return passesCutoff(colorAt(f, instance, material).a, instance, material);
}

Surface surfaceAt(Fragment f, Instance instance, Material material) {
    Surface s = Surface(colorAt(f, instance, material), f.normal, vec3(0.0));
#ifdef HAS_SURFACE_FUNCTION
    surface(s, f, instance);
#endif
    return s;
}

#endif
