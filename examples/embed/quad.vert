#version 460
// A square from -1 to 1 in x and y, as a strip.
layout(push_constant) uniform Quad { mat4 to_clip; vec4 color; };
layout(location = 0) out vec4 paint;

void main() {
    gl_Position = to_clip * vec4(2 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1, 0, 1);
    // The matrix has y up, as massdraw takes it, and Vulkan has y down.
    gl_Position.y = -gl_Position.y;
    paint = color;
}
