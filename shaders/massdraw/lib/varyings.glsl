// What passes from a vertex shader to a fragment shader. The includer defines VARYING as in or out.
#include "geometry.glsl"

// The span, the instance and the material.
layout(location = 0) flat VARYING uvec3 cornerSource;
layout(location = 1) VARYING vec3 cornerOffset;
layout(location = 2) VARYING vec3 cornerNormal;
layout(location = 3) VARYING vec4 cornerUvs;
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
    Corner at = Corner(vec4(0.0), cornerOffset, cornerNormal, cornerUvs.xy, cornerColor, cornerPassed, cornerUvs.zw);
    // This side of the triangle faces the camera, unless that is mirrored.
    mat2x3 positions = mat2x3(dFdx(cornerOffset), dFdy(cornerOffset));
    vec3 face = cross(positions[1], positions[0]);
    if (seesBack(instance) != ((frame.flags & MIRRORED_CAMERA) != 0)) face = -face;
    return makeFragment(instance, material, at, face, seesBack(instance), mat2(dFdx(at.uv), dFdy(at.uv)), positions);
}
#else
void emitCorner(Corner corner) {
    cornerOffset = corner.offset;
    cornerNormal = corner.normal;
    cornerUvs = vec4(corner.uv, corner.lightmapUv);
    cornerColor = corner.color;
    cornerPassed = corner.passed;
}
#endif
