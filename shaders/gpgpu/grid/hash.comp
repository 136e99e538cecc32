#version 460
// Finds each point's bucket, and empties the table.
#include "build.glsl"

void main() {
    // A power of two, at least 64 and at least twice the points, but under four times.
    uint len = resolve(count), bucket_count = min(4u << findMSB(max(len, 32) - 1), most_buckets);
    uint first = group_index() * TILE;
    if (first + THREAD == 0) {
        table.at[GPGPU_GRID_SCALE] = uvec2(radius, inverse_radius);
        table.at[GPGPU_GRID_SIZE] = uvec2(bucket_count - 1, len);
        table.at[GPGPU_GRID_DEPTH] = uvec2(has_z != 0 ? radius : 0, 0);
    }
    uint end = min(4 * (first + TILE), bucket_count);
    for (uint bucket = 4 * first + THREAD; bucket < end; bucket += THREADS) {
        table.at[GPGPU_GRID_BUCKETS + bucket] = uvec2(0);
    }
    for (uint index = first + THREAD; index < min(first + TILE, len); index += THREADS) {
        ivec3 cell =
            grid_cell(uintBitsToFloat(position_bits(index)), uintBitsToFloat(inverse_radius));
        buckets.at[index] = grid_bucket(cell, bucket_count - 1);
        indices.at[index] = index;
    }
}
