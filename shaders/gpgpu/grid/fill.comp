#version 460
// Copies the positions in sorted order, and notes where each bucket starts and ends.
#include "build.glsl"

void main() {
    uint len = resolve(count), first = group_index() * TILE;
    for (uint place = first + THREAD; place < min(first + TILE, len); place += THREADS) {
        uint index = indices.at[place], bucket = buckets.at[place];
        points.at[place] = uvec4(position_bits(index), index);
        uint entry = GPGPU_GRID_BUCKETS + bucket;
        if (place == 0 || buckets.at[place - 1] != bucket) table.at[entry].x = place;
        if (place + 1 == len || buckets.at[place + 1] != bucket) table.at[entry].y = place + 1;
    }
}
