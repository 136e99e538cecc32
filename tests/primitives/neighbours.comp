#version 460
// For each centre: the number of its neighbours, and the sum of their indices' squares.
#include "neighbours.glsl"
layout(local_size_x = 64) in;
layout(binding = 0) buffer CentresBlock { vec4 Centres[]; };
layout(binding = 1) buffer FoundBlock { uvec2 Found[]; };
layout(binding = 2) buffer VisitsBlock { uint Visits[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id < grid_point_count()) atomicAdd(Visits[grid_point_index(id)], 1);

    uvec2 found = uvec2(0);
    NeighbourSearch search = find_neighbours(Centres[id].xyz);
    Neighbour neighbour;
    while (next_neighbour(search, neighbour)) found += uvec2(1, neighbour.index * neighbour.index);
    Found[id] = found;
}
