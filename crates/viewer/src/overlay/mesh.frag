#version 460

uniform sampler2D image;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 inside;
layout(location = 0) out vec4 pixel;

void main() {
    // Colours are premultiplied, so zero changes nothing.
    pixel = any(lessThan(inside, vec4(0.0))) ? vec4(0.0) : color * textureLod(image, uv, 0.0);
}
