#version 460

layout(location = 0) flat in float light;
layout(location = 0) out vec4 pixel;

void main() { pixel = vec4(vec3(light), 1.0); }
