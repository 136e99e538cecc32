// The sRGB curve.
#ifndef SRGB_GLSL
#define SRGB_GLSL

vec3 srgbToLinear(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

// Clamps to 0..1, and takes NaN to 0.
vec3 linearToSrgb(vec3 c) {
    c = mix(vec3(0.0), min(c, 1.0), greaterThan(c, vec3(0.0)));
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

#endif
