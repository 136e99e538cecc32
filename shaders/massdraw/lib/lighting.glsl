// Turns a surface into light, in linear space.
#ifndef LIGHTING_GLSL
#define LIGHTING_GLSL

#include "material.glsl"

vec3 lightSurface(Surface s, Fragment f, Material material) {
    if ((material.flags & UNLIT) != 0) return s.color.rgb + s.emissive;
    vec3 light = frame.ambient + frame.sun_color * max(dot(normalize(s.normal), frame.to_sun), 0.0);
    return s.color.rgb * light + s.emissive;
}

#endif
