#version 460
// Appends the cells of a Sierpinski triangle, and counts them in the arguments of their draw.
layout(local_size_x = 8, local_size_y = 8) in;

writeonly buffer Cells { uvec2 cells[]; };
buffer Draw { uint index_count, instance_count, first_index, base_vertex, first_instance; };

void main() {
    uvec2 cell = gl_GlobalInvocationID.xy;
    if ((cell.x & cell.y) == 0) cells[atomicAdd(instance_count, 1)] = cell;
}
