// The view's sRGB picture, which compute shaders reach through a view without the curve.
#ifndef TARGET_GLSL
#define TARGET_GLSL

#include "srgb.glsl"

layout(binding = 8, rgba8) uniform image2D target;

void paint(ivec2 pixel, vec4 linear) {
    imageStore(target, pixel, vec4(linearToSrgb(linear.rgb), linear.a));
}

vec4 painted(ivec2 pixel) {
    vec4 color = imageLoad(target, pixel);
    return vec4(srgbToLinear(color.rgb), color.a);
}

#endif
