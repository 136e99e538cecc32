#version 460
#extension GL_EXT_scalar_block_layout : require

struct Vertex { vec2 position; vec2 uv; uint color; };
layout(scalar) readonly buffer Vertices { Vertex vertices[]; };
// `area` is the mesh's clip rectangle and `screen` the size of the window, both in points.
layout(push_constant) uniform Place { vec4 area; vec2 screen; };

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
// The distance to each side of `area`, which is negative outside.
layout(location = 2) out vec4 inside;

void main() {
    Vertex vertex = vertices[gl_VertexIndex];
    gl_Position = vec4(vec2(2.0, -2.0) * (vertex.position / screen - 0.5), 0.0, 1.0);
    uv = vertex.uv;
    color = unpackUnorm4x8(vertex.color);
    inside = vec4(vertex.position - area.xy, area.zw - vertex.position);
}
