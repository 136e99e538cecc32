#version 460
#extension GL_EXT_scalar_block_layout : require

layout(scalar) readonly buffer Positions { vec3 positions[]; };
layout(push_constant) uniform Camera { mat4 worldToClip; };

layout(location = 0) flat out float light;

// The default light on the face that each corner starts. It reaches those towards +x, +y and +z.
const vec3 LIT = 0.2 + 0.8 * normalize(vec3(0.4, 0.8, 0.55));

void main() {
    int corner = gl_VertexIndex;
    vec3 offset = vec3(ivec3(corner, corner >> 1, corner >> 2) & 1) - 0.5;
    gl_Position = worldToClip * vec4(positions[gl_InstanceIndex] + offset, 1.0);
    light = corner == 1 ? LIT.x : corner == 2 ? LIT.y : corner == 5 ? LIT.z : 0.2;
}
