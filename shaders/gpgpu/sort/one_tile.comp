#version 460
// A whole sort in one group, for buffers of at most a tile.
#include "../common/group.glsl"
#include "digit.glsl"
#include "rank.glsl"

layout(push_constant) uniform Arguments {
    Count count;
    Words keys;
    Words values;
    uint key_bits;
};

void reorder(inout uint items[ITEMS]) {
    stage_in_order(items);
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        items[round] = stage[piece_in_tile(round, ITEMS)];
    }
}

void main() {
    uint len = resolve(count), own_keys[ITEMS], own_values[ITEMS];
    load_tile(keys, 0, len, LAST_KEY, own_keys);
    if (PAIRS) load_tile(values, 0, len, 0, own_values);
    for (uint shift = 0; shift < key_bits; shift += DIGIT_BITS) {
        rank(own_keys, shift, key_bits);
        reorder(own_keys);
        if (PAIRS) reorder(own_values);
        barrier();
    }
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        uint index = piece_in_tile(round, ITEMS);
        if (index < len) keys.at[index] = own_keys[round];
        if (PAIRS && index < len) values.at[index] = own_values[round];
    }
}
