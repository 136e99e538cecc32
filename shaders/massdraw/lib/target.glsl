// The view's sRGB picture, which compute shaders reach through a view without the curve.
#ifndef TARGET_GLSL
#define TARGET_GLSL

#include "srgb.glsl"

layout(binding = 8, rgba8) uniform image2D view_target;

void storePixel(ivec2 pixel, vec4 linear) {
    imageStore(view_target, pixel, vec4(linearToSrgb(linear.rgb), linear.a));
}

vec4 loadPixel(ivec2 pixel) {
    vec4 color = imageLoad(view_target, pixel);
    return vec4(srgbToLinear(color.rgb), color.a);
}

#endif
