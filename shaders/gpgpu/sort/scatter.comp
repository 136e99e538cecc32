#version 460
// Moves each tile's elements to their places. Ordering the tile first makes runs of neighbouring
// writes.
#include "../common/group.glsl"
#include "pass.glsl"
#include "rank.glsl"

// For each digit, what to add to a slot in the tile to get a place in the output.
shared uint slot_to_place[THREADS];

// How often `digit` occurs before `tile`, and in all.
Sums sum_row(uint digit, uint tile, uint tiles) {
    uint row = row_start(digit, tiles);
    if (tiles > FEW_TILES) return Sums(table.at[row + tile], table.at[digit]);
    Sums sums = Sums(0, 0);
    for (uint first = 0; first < tiles; first += 4) {
        uvec4 counts = Quads(table).at[(row + first) / 4];
        [[unroll]] for (uint part = 0; part < 4; part++) {
            sums.before += first + part < tile ? counts[part] : 0;
            sums.total += first + part < tiles ? counts[part] : 0;
        }
    }
    return sums;
}

void main() {
    uint len = resolve(count), tile = group_index(), tiles = tiles_of(len, TILE);
    if (tile >= tiles) return;

    uint items[ITEMS];
    load_tile(keys_in, tile, len, LAST_KEY, items);
    Sums in_tiles = THREAD < DIGITS ? sum_row(THREAD, tile, tiles) : Sums(0, 0);
    uint first_place = sum_threads(in_tiles.total).before + in_tiles.before;
    slot_to_place[THREAD] = first_place - rank(items, shift, key_bits);
    stage_in_order(items);

    uint places[ITEMS], filled = len - tile * TILE;
    [[unroll]] for (uint item = 0; item < ITEMS; item++) {
        uint slot = item * THREADS + THREAD, key = stage[slot];
        places[item] = slot_to_place[digit_of(key, shift, key_bits)] + slot;
        if (slot < filled) keys_out.at[places[item]] = key;
    }
    if (!PAIRS) return;

    // Loading these any earlier takes so many registers that fewer groups run at once.
    load_tile(values_in, tile, len, 0, items);
    stage_in_order(items);
    [[unroll]] for (uint item = 0; item < ITEMS; item++) {
        uint slot = item * THREADS + THREAD;
        if (slot < filled) values_out.at[places[item]] = stage[slot];
    }
}
