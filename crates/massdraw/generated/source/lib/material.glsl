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

// All that the built-in colour takes from the instance and the material. The compute rasteriser
// reads it once per triangle, and not once per sample.
struct BuiltInInputs {
    vec4 color;
    bool textured;
    Sampling texture;
    mat3x2 uvTransform;
    uint flags;
    float greyscale;
    vec4 tint;
    float cutoff;
};

BuiltInInputs builtInInputsOf(Instance instance, Material material) {
    BuiltInInputs p;
    p.color = material.color;
    p.flags = material.flags;
    uint id = ATLASES == 0 ? 0 : readRow(instance, CELL, material.texture);
    p.textured = id != 0;
    if (p.textured) p.texture = samplingOf(id);
    p.uvTransform = material.uv_transform;
    if (has(instance, TILING)) {
        vec4 tiling = readFloats(instance, TILING, 4);
        mat3x2 m = p.uvTransform;
        p.uvTransform = mat3x2(m[0] * tiling.xy, m[1] * tiling.xy, m[2] * tiling.xy + tiling.zw);
    }
    p.greyscale = has(instance, GREYSCALE) ? readFloats(instance, GREYSCALE, 1).x : 0.0;
    p.tint = vec4(1.0);
    if (has(instance, COLOR)) {
        vec4 tint = unpackUnorm4x8(readUint(instance, COLOR));
        p.tint = vec4(srgbToLinear(tint.rgb), tint.a);
    }
    if (has(instance, LINEAR_COLOR)) p.tint *= readFloats(instance, LINEAR_COLOR, 4);
    p.cutoff = has(instance, CUTOFF) ? readFloats(instance, CUTOFF, 1).x : material.cutoff;
    return p;
}

vec4 sampleMap(Sampling map, Fragment f, BuiltInInputs p, bool cutsOut) {
    mat3x2 m = p.uvTransform;
    return sampleAt(map, m * vec3(f.uv, 1.0), mat2(m) * f.uvDx, mat2(m) * f.uvDy, cutsOut);
}

// Texture, vertex colour, material colour, greyscale, tint and the alpha function, in that order.
// Alpha is straight unless the material is premultiplied.
vec4 colorAt(Fragment f, Instance instance, BuiltInInputs p, bool cutsOut) {
    vec4 color = f.color * p.color;
    if (p.textured) {
        vec4 texel = sampleMap(p.texture, f, p, cutsOut);
        bool holds = (p.texture.flags & HOLDS_PREMULTIPLIED) != 0, wants = (p.flags & PREMULTIPLIED) != 0;
        if (wants && !holds) texel.rgb *= texel.a;
        if (holds && !wants && texel.a > 0.0) texel.rgb /= texel.a;
        color *= texel;
    }
    if (has(instance, GREYSCALE)) color.rgb = mix(color.rgb, vec3(dot(color.rgb, vec3(0.2126, 0.7152, 0.0722))), p.greyscale);
    color *= p.tint;
#ifdef HAS_ALPHA_FUNCTION
    color.a = alpha(color.a, f, instance);
#endif
    return color;
}

bool isOpaqueAt(Fragment f, Instance instance, BuiltInInputs p) {
    return colorAt(f, instance, p, true).a >= p.cutoff;
}

// The map's x runs along u, and its y against v. Both directions come from the gradients.
vec3 mappedNormal(vec3 stored, Fragment f, mat2 uvTransform, float scale) {
    mat2 uvs = uvTransform * mat2(f.uvDx, f.uvDy);
    mat2x3 along = mat2x3(f.positionDx, f.positionDy) * mat2(uvs[1].y, -uvs[0].y, -uvs[1].x, uvs[0].x) * sign(determinant(uvs));
    vec3 right = along[0] - f.normal * dot(along[0], f.normal);
    if (!(dot(right, right) > 0.0)) return f.normal;
    right = normalize(right);
    vec3 up = cross(f.normal, right);
    if (dot(up, along[1]) > 0.0) up = -up;
    return mat3(right * scale, up * scale, f.normal) * (2.0 * stored - 1.0);
}

Surface surfaceAt(Fragment f, Instance instance, Material material, BuiltInInputs p) {
    Surface s = Surface(colorAt(f, instance, p, false), f.normal, material.emissive, material.metallic, material.roughness);
    if ((SHADING & USES_MAPS) != 0) {
        if (material.emissive_map != 0) s.emissive *= sampleMap(samplingOf(material.emissive_map), f, p, false).rgb;
        if (material.metallic_roughness_map != 0) {
            vec4 texel = sampleMap(samplingOf(material.metallic_roughness_map), f, p, false);
            s.roughness *= texel.g;
            s.metallic *= texel.b;
        }
        if (material.normal_map != 0) {
            vec3 stored = sampleMap(samplingOf(material.normal_map), f, p, false).rgb;
            s.normal = mappedNormal(stored, f, mat2(p.uvTransform), material.normal_scale);
        }
    }
#ifdef HAS_SURFACE_FUNCTION
    surface(s, f, instance);
#endif
    return s;
}

#endif
