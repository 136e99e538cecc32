#version 460
readonly buffer Cells { uvec2 cells[]; };
layout(push_constant) uniform Grid { uint edge; };
layout(location = 0) out vec2 place;

void main() {
    uvec2 corner = uvec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    place = vec2(cells[gl_InstanceIndex] + corner) / edge;
    gl_Position = vec4(2 * place - 1, 0, 1);
}
