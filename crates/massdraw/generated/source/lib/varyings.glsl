// What passes from a vertex shader to a fragment shader. The includer defines VARYING as in or out.
#include "geometry.glsl"

// The span, the instance and the material.
layout(location = 0) flat VARYING uvec3 cornerSource;
layout(location = 1) VARYING vec3 cornerOffset;
layout(location = 2) VARYING vec3 cornerNormal;
layout(location = 3) VARYING vec2 cornerUv;
layout(location = 4) VARYING vec4 cornerColor;
layout(location = 5) VARYING vec4 cornerPassed;

#ifdef FRAGMENT_STAGE
// A helper invocation, which writes nothing but does read, can lie past the edge of the target.
uint fragmentPixel() {
    return pixelNumber(min(ivec2(gl_FragCoord.xy), ivec2(frame.size) - 1));
}

bool seesBack(Instance instance) {
    return gl_FrontFacing == isMirrored(instance);
}

// Call it before any fragment is discarded, since it takes derivatives.
Fragment hardwareFragment(Instance instance, Material material) {
    Corner at = Corner(vec4(0.0), cornerOffset, cornerNormal, cornerUv, cornerColor, cornerPassed);
    // This side of the triangle faces the camera, unless that is mirrored.
    vec3 face = cross(dFdy(cornerOffset), dFdx(cornerOffset));
    if (seesBack(instance) != ((frame.flags & MIRRORED_CAMERA) != 0)) face = -face;
    return makeFragment(instance, material, at, face, seesBack(instance), dFdx(cornerUv), dFdy(cornerUv));
}
#else
void emitCorner(Corner corner) {
    cornerOffset = corner.offset;
    cornerNormal = corner.normal;
    cornerUv = corner.uv;
    cornerColor = corner.color;
    cornerPassed = corner.passed;
}
#endif
