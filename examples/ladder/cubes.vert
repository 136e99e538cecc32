#version 460
#extension GL_EXT_scalar_block_layout : require

layout(scalar) readonly buffer Corners { vec3 corners[]; };
layout(scalar) readonly buffer Normals { vec3 normals[]; };
layout(scalar) readonly buffer Positions { vec3 positions[]; };
layout(push_constant) uniform Camera { mat4 worldToClip; };

layout(location = 0) flat out vec3 color;

const float EDGE = 10.0;
const vec3 TO_SUN = normalize(vec3(-0.3, 0.8, 0.55));

void main() {
    vec3 position = positions[gl_InstanceIndex];
    gl_Position = worldToClip * vec4(position + EDGE * corners[gl_VertexIndex], 1.0);
    vec3 paint = 0.55 + 0.45 * cos(position.x / 250.0 + vec3(0.0, 2.0, 4.0));
    color = paint * (0.15 + 0.85 * max(dot(normals[gl_VertexIndex], TO_SUN), 0.0));
}
