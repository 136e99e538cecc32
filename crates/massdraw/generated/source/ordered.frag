#version 460
// Shades a fragment that is drawn in order, tested against the depth of both rasterisers.
#define VARYING in
#define FRAGMENT_STAGE
#include "lib/varyings.glsl"
#include "lib/lighting.glsl"
#include "lib/ordered.glsl"

layout(location = 0) out vec4 outColor;

void main() {
    Instance instance = loadInstance(frame.spans + cornerSource.x, cornerSource.y);
    Material material = frame.materials + cornerSource.z;
    Fragment f = hardwareFragment(instance, material);
    if ((material.flags & DOUBLE_SIDED) == 0 && seesBack(instance)) discard;
    uint at = fragmentPixel();
    countOverdraw(at);
    uint64_t key = frame.keys.at[at];
    if ((material.flags & BACKDROP) != 0 ? key != 0 : depthCode(gl_FragCoord.z, instance.layeredCode) < keyDepth(key)) discard;

    BuiltInInputs inputs = builtInInputsOf(instance, material);
    if ((material.flags & CUTOUT) != 0 && !isOpaqueAt(f, instance, inputs)) discard;
    Surface s = surfaceAt(f, instance, material, inputs);
    outColor = vec4(lightSurface(s, f, instance, material, ivec2(gl_FragCoord.xy)), ordered.blends != 0 ? clamp(s.color.a, 0.0, 1.0) : 1.0);
    // Premultiplied blending serves these two as well, so all three share one draw.
    if ((material.flags & (ALPHA_BLENDED | ADDITIVE)) != 0) outColor.rgb *= outColor.a;
    if ((material.flags & ADDITIVE) != 0) outColor.a = 0.0;
}
