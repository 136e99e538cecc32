#version 460

// A rectangle in clip space: its least corner in xy, and its greatest in zw.
layout(push_constant) uniform Shape { vec4 rectangle; vec4 color; };

layout(location = 0) flat out vec4 paint;

const vec2 CORNERS[6] = {vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(0, 1)};

void main() {
    gl_Position = vec4(mix(rectangle.xy, rectangle.zw, CORNERS[gl_VertexIndex]), 0.0, 1.0);
    paint = color;
}
