// The colour of a fragment that is drawn in order.
#ifndef BLENDING_GLSL
#define BLENDING_GLSL

#include "lighting.glsl"
#include "ordered.glsl"

// False where the material cuts a hole.
bool shadeInOrder(Fragment f, Instance instance, Material material, ivec2 pixel, out vec4 color) {
    BuiltInInputs inputs = builtInInputsOf(instance, material);
    if ((material.flags & CUTOUT) != 0 && !isOpaqueAt(f, instance, inputs)) return false;
    Surface s = surfaceAt(f, instance, material, inputs);
    color = vec4(lightSurface(s, f, instance, material, pixel), ordered.blends != 0 ? clamp(s.color.a, 0.0, 1.0) : 1.0);
    // Premultiplied blending serves these two as well, so all three share one draw.
    if ((material.flags & (ALPHA_BLENDED | ADDITIVE)) != 0) color.rgb *= color.a;
    if ((material.flags & ADDITIVE) != 0) color.a = 0.0;
    return true;
}

#endif
