#version 460
// Shades a fragment that is drawn in order, tested against the depth of both rasterisers.
#define VARYING in
#define FRAGMENT_STAGE
#include "lib/varyings.glsl"
#include "lib/blending.glsl"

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
    if (!shadeInOrder(f, instance, material, ivec2(gl_FragCoord.xy), outColor)) discard;
}
