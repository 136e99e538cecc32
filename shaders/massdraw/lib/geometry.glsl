// Fetches and transforms vertices, and interpolates between them.
#ifndef GEOMETRY_GLSL
#define GEOMETRY_GLSL

#include "material.glsl"

// A vertex after the vertex function and the instance's transform.
struct Corner {
    vec4 clip;
    // In the world, relative to the instance, which keeps small triangles precise.
    vec3 offset;
    vec3 normal;
    vec2 uv;
    vec4 color;
    vec4 passed;
    vec2 lightmapUv;
};

vec3 unpackNormal(uint packed) {
    vec2 folded = unpackSnorm2x16(packed);
    vec3 n = vec3(folded, 1.0 - abs(folded.x) - abs(folded.y));
    n.xy -= sign(n.xy) * max(-n.z, 0.0);
    return normalize(n);
}

// Normals go by the cofactors, which is the inverse transpose without the division.
vec3 transformNormal(mat3 m, vec3 normal) {
    vec3 turned = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * normal;
    float norm = dot(turned, turned);
    return turned * (norm > 0.0 ? inversesqrt(norm) : 0.0) * (determinant(m) < 0.0 ? -1.0 : 1.0);
}

// The transform of a vertex with these joints and weights, between two frames of the instance's clip.
mat4x3 skinAt(Instance instance, uvec2 packedJoints, vec4 weights) {
    Model model = frame.models + instance.model;
    Clip clip = frame.clips + (model.first_clip + readUint(instance, ANIMATION));
    vec3 playback = readFloats(instance, ANIMATION, 3).xyz;
    float phase = fract((playback.y + playback.z * frame.time) / clip.duration);
    float at = (phase > 0.0 ? phase : 0.0) * float(clip.frames - 1), before = min(floor(at), float(clip.frames - 2));
    uint first = clip.first_matrix + uint(before) * model.joints;
    uvec4 joints = first + ((packedJoints.xxyy >> uvec4(0, 16, 0, 16)) & 0xFFFF);
    mat3x4 sum = mat3x4(0.0);
    for (int k = 0; k < 4; k++) {
        if (weights[k] == 0.0) continue;
        sum += frame.matrices.transposed[joints[k]] * (weights[k] * (1.0 - (at - before)))
            + frame.matrices.transposed[joints[k] + model.joints] * (weights[k] * (at - before));
    }
    return transpose(sum);
}

// `number` counts from the part's first vertex.
Vertex fetchVertex(Instance instance, Part part, Material material, uint number, out vec2 lightmapUv) {
    Vertex v = Vertex(frame.positions.at[part.base_vertex + number], vec3(0.0), vec2(0.0), vec4(1.0),
        vec3(0.0), vec4(0.0), vec4[2](material.parameters[0], material.parameters[1]));
    Words words = frame.attributes;
    uint at = part.first_attribute + number * part.attribute_words, flags = part.attribute_flags;
    if ((flags & HAS_NORMAL) != 0) v.normal = unpackNormal(words.at[at++]);
    if ((flags & HAS_SHORT_UV) != 0) v.uv = unpackUnorm2x16(words.at[at++]);
    if ((flags & HAS_FLOAT_UV) != 0) {
        v.uv = uintBitsToFloat(uvec2(words.at[at], words.at[at + 1]));
        at += 2;
    }
    if ((flags & HAS_COLOR) != 0) {
        v.color = vec4(unpackHalf2x16(words.at[at]), unpackHalf2x16(words.at[at + 1]));
        at += 2;
    }
    lightmapUv = vec2(0.0);
    if ((flags & HAS_LIGHTMAP_UV) != 0) lightmapUv = unpackUnorm2x16(words.at[at++]);
    if (hasClip(instance) && (flags & HAS_JOINTS) != 0) {
        vec4 weights = vec4(unpackUnorm2x16(words.at[at + 2]), unpackUnorm2x16(words.at[at + 3]));
        mat4x3 skin = skinAt(instance, uvec2(words.at[at], words.at[at + 1]), weights / dot(weights, vec4(1.0)));
        v.position = skin * vec4(v.position, 1.0);
        v.normal = transformNormal(mat3(skin), v.normal);
    }
    return v;
}

Corner cornerOf(Instance instance, Part part, Material material, uint number) {
    vec2 lightmapUv;
    Vertex v = fetchVertex(instance, part, material, number, lightmapUv);
    mat4x3 m = geometryToWorld(instance);
#ifdef HAS_VERTEX_FUNCTION
    if (has(instance, MERGED)) {
        // Back to the piece's own space, where a vertex function expects to work.
        mat3 back = inverse(mat3(instance.toWorld));
        v.position = back * (mat3(m) * v.position + (m[3] - instance.toWorld[3]));
        v.normal = transformNormal(back * mat3(m), v.normal);
        m = instance.toWorld;
    }
    vertex(v, instance);
#endif
    precise vec3 offset = fma(m[0], v.position.xxx, fma(m[1], v.position.yyy, m[2] * v.position.z));
#ifdef HAS_VERTEX_FUNCTION
    offset += v.worldOffset;
#endif
    precise vec3 position = offset + m[3];
    vec4 clip = toClip(position);
    // Exactly on the near plane, it passes every depth test, and its code decides.
    if (has(instance, LAYERED)) clip = clip.w > 0.0 ? vec4(clip.xy / clip.w, 1.0, 1.0) : vec4(0.0, 0.0, -1.0, 1.0);
    offset += m[3] - instance.toWorld[3];
    return Corner(clip, offset, transformNormal(mat3(m), v.normal), v.uv, v.color, v.passed, lightmapUv);
}

struct Triangle {
    Corner a, b, c;
};

Triangle triangleOf(Instance instance, Part part, Material material, uint number) {
    uint at = part.first_index + 3 * number;
    return Triangle(cornerOf(instance, part, material, frame.indices.at[at]),
        cornerOf(instance, part, material, frame.indices.at[at + 1]),
        cornerOf(instance, part, material, frame.indices.at[at + 2]));
}

// `face` is the triangle's normal on its front. The gradients are across and then down.
Fragment makeFragment(Instance instance, Material material, Corner at, vec3 face, bool seesBack, mat2 uvs, mat2x3 positions) {
    face = dot(face, face) > 0.0 ? normalize(face) : frame.camera_axes[2];
    vec3 normal = dot(at.normal, at.normal) > 1e-12 ? normalize(at.normal) : face;
    float side = seesBack ? -1.0 : 1.0;
    return Fragment(at.offset + instance.toWorld[3], side * normal, at.uv, uvs[0], uvs[1], at.color, at.passed,
        vec4[2](material.parameters[0], material.parameters[1]), positions[0], positions[1], side * face, at.lightmapUv);
}

// The corners' weights under a pixel's centre, up to a common factor, and their steps across and
// down. They are homogeneous, so they are linear on screen and a corner may lie behind the camera.
struct Weights {
    vec3 raw, across, down;
};

Weights weightsAt(Triangle t, ivec2 pixel) {
    vec2 ndc = pixelToNdc(pixel), step = vec2(2.0, -2.0) / vec2(frame.size);
    vec3 w = vec3(t.a.clip.w, t.b.clip.w, t.c.clip.w);
    vec3 x = vec3(t.a.clip.x, t.b.clip.x, t.c.clip.x) - ndc.x * w;
    vec3 y = vec3(t.a.clip.y, t.b.clip.y, t.c.clip.y) - ndc.y * w;
    // The weights that put the point on the pixel's ray are at right angles to both x and y.
    return Weights(cross(x, y), cross(y, w) * step.x, cross(w, x) * step.y);
}

Weights moved(Weights from, ivec2 pixels) {
    return Weights(from.raw + from.across * float(pixels.x) + from.down * float(pixels.y), from.across, from.down);
}

// The determinant of the corners' x, y and w, which has the sign of their area on screen.
float signedArea(Triangle t, Weights it) {
    return dot(it.raw, vec3(t.a.clip.w, t.b.clip.w, t.c.clip.w));
}

Fragment fragmentAt(Triangle t, Weights it, Instance instance, Material material) {
    float total = it.raw.x + it.raw.y + it.raw.z;
    vec3 weights = vec3(1.0 / 3.0), dx = vec3(0.0), dy = vec3(0.0);
    if (total != 0.0) {
        weights = it.raw / total;
        dx = (it.across - weights * (it.across.x + it.across.y + it.across.z)) / total;
        dy = (it.down - weights * (it.down.x + it.down.y + it.down.z)) / total;
        // Snapping can hand a pixel to a triangle that its centre just misses.
        weights = max(weights, 0.0);
        weights /= weights.x + weights.y + weights.z;
    }
    mat3x2 uvs = mat3x2(t.a.uv, t.b.uv, t.c.uv);
    mat3 offsets = mat3(t.a.offset, t.b.offset, t.c.offset);
    Corner at = Corner(vec4(0.0), offsets * weights,
        mat3(t.a.normal, t.b.normal, t.c.normal) * weights, uvs * weights,
        mat3x4(t.a.color, t.b.color, t.c.color) * weights, mat3x4(t.a.passed, t.b.passed, t.c.passed) * weights,
        mat3x2(t.a.lightmapUv, t.b.lightmapUv, t.c.lightmapUv) * weights);

    bool flipped = isMirrored(instance);
    vec3 face = cross(t.b.offset - t.a.offset, t.c.offset - t.a.offset);
    if (flipped != ((frame.flags & MIRRORED_CAMERA) != 0)) face = -face;
    bool seesBack = (material.flags & DOUBLE_SIDED) != 0 && (signedArea(t, it) < 0.0) != flipped;
    return makeFragment(instance, material, at, face, seesBack, uvs * mat2x3(dx, dy), offsets * mat2x3(dx, dy));
}

#endif
