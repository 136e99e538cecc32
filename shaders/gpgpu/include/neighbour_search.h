// The search of a NeighbourGrid. Valid as GLSL and as HLSL; kernels include neighbours.glsl or
// neighbours.hlsl instead.
#include "neighbour_cells.h"

struct Neighbour {
    // In the buffer that the grid was built from.
    uint index;
    // As it was when the grid was built.
    GPGPU_FLOAT3 position;
    float distance_squared;
};

struct NeighbourSearch {
    GPGPU_FLOAT3 centre;
    float radius_squared;
    uint bucket_mask;
    GPGPU_INT3 first_cell;
    GPGPU_INT3 last_cell;
    GPGPU_INT3 next_cell;
    uint next_point;
    uint end_point;
};

// The number of points in the grid.
uint grid_point_count() {
    return NeighbourTable[GPGPU_GRID_SIZE].y;
}

// The index of the point at `place`, which is below grid_point_count(). Threads that take points
// in this order search the same cells.
uint grid_point_index(uint place) {
    return NeighbourPoints[place].w;
}

// Starts a search for the points within the grid's radius of `centre`, one at `centre` included.
NeighbourSearch find_neighbours(GPGPU_FLOAT3 centre) {
    float radius = GPGPU_AS_FLOAT(NeighbourTable[GPGPU_GRID_SCALE].x);
    float inverse_radius = GPGPU_AS_FLOAT(NeighbourTable[GPGPU_GRID_SCALE].y);
    float depth = GPGPU_AS_FLOAT(NeighbourTable[GPGPU_GRID_DEPTH].x);
    GPGPU_FLOAT3 reach = GPGPU_FLOAT3(radius, radius, depth);

    NeighbourSearch search;
    search.centre = centre;
    search.radius_squared = radius * radius;
    search.bucket_mask = NeighbourTable[GPGPU_GRID_SIZE].x;
    // The clamps end the search even if a NaN has made the cells arbitrary.
    search.first_cell = clamp(grid_cell(centre - reach, inverse_radius), -2097152, 2097152);
    search.last_cell = min(grid_cell(centre + reach, inverse_radius), search.first_cell + 3);
    search.next_cell = search.first_cell;
    search.next_point = 0u;
    search.end_point = 0u;
    return search;
}

// Gives the next neighbour, or returns false. The same points always come in the same order.
bool next_neighbour(inout NeighbourSearch search, out Neighbour neighbour) {
    neighbour.index = 0u;
    neighbour.position = search.centre;
    neighbour.distance_squared = 0.0;
    // One flat loop keeps threads together while they are in different cells.
    while (search.next_point < search.end_point || search.next_cell.z <= search.last_cell.z) {
        if (search.next_point >= search.end_point) {
            uint entry = GPGPU_GRID_BUCKETS + grid_bucket(search.next_cell, search.bucket_mask);
            search.next_point = NeighbourTable[entry].x;
            search.end_point = NeighbourTable[entry].y;
            search.next_cell.x += 1;
            if (search.next_cell.x > search.last_cell.x) {
                search.next_cell.x = search.first_cell.x;
                search.next_cell.y += 1;
            }
            if (search.next_cell.y > search.last_cell.y) {
                search.next_cell.y = search.first_cell.y;
                search.next_cell.z += 1;
            }
        }
        if (search.next_point < search.end_point) {
            neighbour.index = NeighbourPoints[search.next_point].w;
            neighbour.position = GPGPU_AS_FLOAT(NeighbourPoints[search.next_point].xyz);
            search.next_point += 1u;
            GPGPU_FLOAT3 offset = neighbour.position - search.centre;
            neighbour.distance_squared = dot(offset, offset);
            // This also drops the points of far cells that share the bucket.
            if (neighbour.distance_squared <= search.radius_squared) return true;
        }
    }
    return false;
}
