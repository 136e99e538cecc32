// Reads shadow maps, which are visibility buffers drawn from a light.
#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL

#include "keys.glsl"

// The share of a light that reaches a point of a plane with normal `face`, through a filter three
// texels wide. Each tap is compared with the plane's own depth there, so a plane never shades itself.
float shareOfLight(ShadowMap map, vec3 position, vec3 face) {
    mat4 m = map.world_to_clip;
    // Lifting it off the surface allows for curves, and for a caster at another level of detail.
    vec4 clip = m * vec4(position, 1.0);
    clip += m * vec4(face * (map.texel * clip.w), 0.0);
    vec3 ndc = clip.xyz / clip.w;

    vec3 tangent = normalize(cross(face, abs(face.x) < 0.6 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    vec4 a = m * vec4(tangent, 0.0), b = m * vec4(cross(face, tangent), 0.0);
    vec3 plane = cross(a.xyz - ndc * a.w, b.xyz - ndc * b.w);
    vec2 toTexels = float(map.edge) * vec2(0.5, -0.5), slope = -plane.xy / plane.z / toTexels;
    // A plane that the light only grazes must not rise through what really shades it.
    float steepest = 8.0 * map.texel * length(vec3(m[0].z, m[1].z, m[2].z) - ndc.z * vec3(m[0].w, m[1].w, m[2].w));
    slope = plane.z != 0.0 ? clamp(slope, -steepest, steepest) : vec2(0.0);

    vec2 at = ndc.xy * toTexels + 0.5 * float(map.edge) - 0.5, corner = floor(at) - 1.0;
    float share = 0.0;
    for (int tap = 0; tap < 16; tap++) {
        vec2 offset = corner + vec2(tap & 3, tap >> 2) - at, weight = clamp(2.0 - abs(offset), 0.0, 1.0);
        uvec2 texel = uvec2(clamp(at + offset + 0.5, vec2(0.0), vec2(map.edge - 1)));
        // The upper word of a key holds all of its depth.
        uint nearest = map.keys.at[2 * (texel.y * map.edge + texel.x) + 1] >> 4;
        if (nearest <= depthCode(ndc.z + dot(slope, offset)) + 8) share += weight.x * weight.y;
    }
    return share / 9.0;
}

// Takes the finest cascade that holds the point, and fades into the next towards its edge.
float shareOfSun(vec3 position, vec3 face) {
    float share = 0.0, rest = 1.0;
    for (uint number = 0; number < frame.cascade_count && rest > 0.0; number++) {
        vec4 clip = frame.cascades[number].world_to_clip * vec4(position, 1.0);
        // `crates/massdraw/src/view/shadows.rs` leaves this room around each cascade's sphere.
        float weight = rest * clamp((0.98 - max(abs(clip.x), abs(clip.y))) / 0.08, 0.0, 1.0);
        if (weight > 0.0 && clip.z > 0.0) {
            share += weight * shareOfLight(frame.cascades[number], position, face);
            rest -= weight;
        }
    }
    return share + rest;
}

#endif
