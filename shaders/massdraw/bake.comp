#version 460
// Adds one light, as one shadow map sees it, to a lightmap. A thread per texel.
#include "lib/dispatch.glsl"
#include "lib/lights.glsl"
#include "lib/shadows.glsl"

layout(local_size_x = 128) in;

// Per texel: its position, its normal and its face's. The normals are zero outside the charts.
POINTER(4) readonly buffer Texels { mat3 at[]; };
POINTER(4) buffer Sums { vec3 at[]; };

layout(push_constant, scalar) uniform Push {
    Texels texels;
    Sums sums;
    uint count;
    // The point light, or NONE for the sun.
    uint lamp;
    // For a point light, the face of the cube around it: twice an axis, and one if it looks along minus that.
    uint side;
};

void main() {
    if (THREAD_NUMBER >= count) return;
    mat3 texel = texels.at[THREAD_NUMBER];
    vec3 toLight = frame.to_sun, arriving = frame.sun_color;
    if (lamp != NONE) {
        arriving = arrivingLight(frame.lights + lamp, texel[0], toLight);
        vec3 size = abs(toLight);
        uint axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        if (side != 2 * axis + uint(toLight[axis] > 0.0)) return;
    }
    arriving *= max(dot(texel[1], toLight), 0.0);
    if (arriving == vec3(0.0)) return;
    sums.at[THREAD_NUMBER] += arriving * shareOfLight(frame.cascades[0], texel[0], faceforward(texel[2], -toLight, texel[2]));
}
