#version 460
// Writes the same key as the compute rasteriser, behind an early depth test.
#define VARYING in
#define FRAGMENT_STAGE
#include "lib/varyings.glsl"

layout(early_fragment_tests) in;
layout(constant_id = 3) const bool CLIPS = false;
layout(location = 6) flat in uvec3 firstIdAndCode;

void main() {
    uint at = fragmentPixel();
    countOverdraw(at);
    if (CLIPS) {
        Instance instance = loadInstance(frame.spans + cornerSource.x, cornerSource.y);
        Material material = frame.materials + cornerSource.z;
        if (!isOpaqueAt(hardwareFragment(instance, material), instance, builtInInputsOf(instance, material))) return;
    }
    uint64_t id = packUint2x32(firstIdAndCode.xy) + (LACKS_PRIMITIVE_ID ? 0 : uint(gl_PrimitiveID));
    raiseKey(frame.keys, at, makeKey(depthCode(gl_FragCoord.z, firstIdAndCode.z), id));
}
