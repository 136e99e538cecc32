#version 460
// Moves each tile's elements to their places. Ordering the tile first makes runs of neighbouring
// writes.
#include "../common/group.glsl"
#include "pass.glsl"
#include "rank.glsl"

// For each digit, what to add to a slot in the tile to get a place in the output.
shared uint slot_to_place[THREADS];

void main() {
    uint len = resolve(count), tile = group_index(), tiles = tiles_of(len, TILE);
    if (tile >= tiles) return;

    uint items[ITEMS];
    load_tile(keys_in, tile, len, items);
    uint digit_total = 0, earlier_tiles = 0;
    if (THREAD < DIGITS) {
        digit_total = table.at[THREAD];
        earlier_tiles = table.at[row_start(THREAD, tiles) + tile];
    }
    uint first_place = sum_threads(digit_total).before + earlier_tiles;
    slot_to_place[THREAD] = first_place - rank(items, shift, key_bits);
    stage_in_order(items);
    if (PAIRS) load_tile(values_in, tile, len, items);

    uint places[ITEMS], filled = len - tile * TILE;
    [[unroll]] for (uint item = 0; item < ITEMS; item++) {
        uint slot = item * THREADS + THREAD, key = stage[slot];
        places[item] = slot_to_place[digit_of(key, shift, key_bits)] + slot;
        if (slot < filled) keys_out.at[places[item]] = key;
    }
    if (!PAIRS) return;

    stage_in_order(items);
    [[unroll]] for (uint item = 0; item < ITEMS; item++) {
        uint slot = item * THREADS + THREAD;
        if (slot < filled) values_out.at[places[item]] = stage[slot];
    }
}
