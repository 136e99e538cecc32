// Searches a NeighbourGrid from a GLSL kernel:
//
//     NeighbourSearch search = find_neighbours(position);
//     Neighbour neighbour;
//     while (next_neighbour(search, neighbour)) {
//         if (neighbour.index != self) centre += neighbour.position;
//     }
#ifndef GPGPU_NEIGHBOURS
#define GPGPU_NEIGHBOURS

// Buffers are bound by name, so these numbers need only be unlike the kernel's own.
layout(std430, set = 3, binding = 30) readonly buffer NeighbourTableBlock {
    uvec2 NeighbourTable[];
};
layout(std430, set = 3, binding = 31) readonly buffer NeighbourPointsBlock {
    uvec4 NeighbourPoints[];
};

#include "neighbour_search.h"

#endif
