#version 460
// Counts each digit in each tile.
#include "../common/group.glsl"
#include "../common/quads.glsl"
#include "pass.glsl"

// Passes go back and forth. Before an odd number of them, the input moves to the other side.
layout(constant_id = 5) const bool COPY = false;

shared uint counts[THREADS];

void main() {
    uint len = resolve(count), tile = group_index(), tiles = tiles_of(len, TILE);
    if (tile >= tiles) return;

    load_quads(keys_in, tile, len, LAST_KEY);
    counts[THREAD] = 0;
    barrier();
    // Padding adds to the last tile's last digit, which no key follows.
    [[unroll]] for (uint item = 0; item < ITEMS; item++) {
        atomicAdd(counts[digit_of(quads[item / 4][item % 4], shift, key_bits)], 1);
    }
    barrier();
    if (THREAD < DIGITS) table.at[row_start(THREAD, tiles) + tile] = counts[THREAD];

    if (COPY) store_quads(keys_out, tile, len);
    if (COPY && PAIRS) {
        load_quads(values_in, tile, len, 0);
        store_quads(values_out, tile, len);
    }
}
