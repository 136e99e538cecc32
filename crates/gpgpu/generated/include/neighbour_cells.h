// Where a NeighbourGrid keeps a position. Valid as GLSL and as HLSL; kernels include
// neighbours.glsl or neighbours.hlsl instead.
#ifndef GPGPU_NEIGHBOUR_CELLS
#define GPGPU_NEIGHBOUR_CELLS

#ifdef GPGPU_HLSL
#define GPGPU_FLOAT3 float3
#define GPGPU_INT3 int3
#define GPGPU_UINT3 uint3
#define GPGPU_AS_FLOAT asfloat
#else
#define GPGPU_FLOAT3 vec3
#define GPGPU_INT3 ivec3
#define GPGPU_UINT3 uvec3
#define GPGPU_AS_FLOAT uintBitsToFloat
#endif

// The table's entries are pairs of words.
#define GPGPU_GRID_SCALE 0   // the radius, and its inverse
#define GPGPU_GRID_SIZE 1    // the number of buckets less one, and of points
#define GPGPU_GRID_DEPTH 2   // how far to search along z; unused
#define GPGPU_GRID_BUCKETS 3 // from here on, each bucket's first point and the one after its last

// Cells are one radius wide. Within 2^21 cells of the origin, rounding moves a search's ends by at
// most a quarter of a cell, so it spans at most 4. The cells at that limit take all that is beyond.
GPGPU_INT3 grid_cell(GPGPU_FLOAT3 position, float inverse_radius) {
    return GPGPU_INT3(floor(clamp(position * inverse_radius, -2097152.0, 2097152.0)));
}

// Blocks of 4 x 4 x 4 cells are hashed, and a cell's place in its block gives the low 6 bits. So
// near cells are near in memory, and no two cells of one search share a bucket.
uint grid_bucket(GPGPU_INT3 cell, uint bucket_mask) {
    GPGPU_UINT3 block = GPGPU_UINT3(cell) >> 2u, place = GPGPU_UINT3(cell) & 3u;
    uint hash = block.x * 0x9e3779b1u + block.y * 0x85ebca77u + block.z * 0xc2b2ae3du;
    hash = (hash ^ (hash >> 15u)) * 0x27d4eb2fu;
    hash ^= hash >> 16u;
    return ((hash << 6u) | (place.z << 4u) | (place.y << 2u) | place.x) & bucket_mask;
}

#endif
