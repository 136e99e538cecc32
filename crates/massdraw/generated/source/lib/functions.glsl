// What a custom material's functions see, and the place where they come in.
#ifndef FUNCTIONS_GLSL
#define FUNCTIONS_GLSL

#include "atlas.glsl"
#include "instance.glsl"
#include "srgb.glsl"

// A vertex in the mesh's space, as a vertex function gets it.
struct Vertex {
    vec3 position;
    // Zero if the mesh has none.
    vec3 normal;
    vec2 uv;
    vec4 color;
    // Added to the position in the world.
    vec3 worldOffset;
    // Interpolated and handed to the alpha and surface functions.
    vec4 passed;
    vec4 parameters[2];
};

// A point on a triangle, as the alpha and surface functions get it.
struct Fragment {
    // In the world.
    vec3 position;
    // Of length 1, on the side that is seen.
    vec3 normal;
    vec2 uv;
    // How `uv` changes from one pixel to the next.
    vec2 uvDx, uvDy;
    vec4 color;
    vec4 passed;
    vec4 parameters[2];
    // How `position` changes from one pixel to the next.
    vec3 positionDx, positionDy;
    // The triangle's own normal, as `normal` is turned.
    vec3 faceNormal;
    vec2 lightmapUv;
};

// What a surface function changes. It starts as the built-in material.
struct Surface {
    // Linear, with alpha.
    vec4 color;
    vec3 normal;
    vec3 emissive;
    // These two count only in a material whose reflectance is metallic-roughness.
    float metallic;
    float roughness;
};

float viewTime() {
    return frame.time;
}

vec3 cameraPosition() {
    return frame.eye;
}

// The camera's right, up and back.
mat3 cameraAxes() {
    return frame.camera_axes;
}

// Samples a texture of the scene's by its id.
vec4 sampleTexture(uint id, vec2 uv, vec2 dx, vec2 dy) {
    uint row = ATLASES == 0 ? 0 : rowOf(id, CELL);
    if (row == 0) return vec4(1.0);
    return sampleAt(samplingOf(row), uv, dx, dy, false);
}

#ifdef CUSTOM_MATERIAL
#include "custom_material.glsl"
#endif

#endif
