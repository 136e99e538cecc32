// A thread's share of a tile, moved 16 bytes at a time wherever the slice allows.
#define QUADS (ITEMS / 4)

uvec4 quads[QUADS];

// The index of the first word of `quads[round]`.
uint quad_start(uint tile, uint round) {
    return tile * TILE + 4 * piece_in_tile(round, QUADS);
}

bool is_whole_and_aligned(Words words, uint tile, uint count) {
    return (tile + 1) * TILE <= count && uvec2(words).x % 16 == 0;
}

// Words from `count` on read as `padding`.
void load_quads(Words words, uint tile, uint count, uint padding) {
    if (is_whole_and_aligned(words, tile, count)) {
        [[unroll]] for (uint round = 0; round < QUADS; round++) {
            quads[round] = Quads(words).at[quad_start(tile, round) / 4];
        }
        return;
    }
    [[unroll]] for (uint round = 0; round < QUADS; round++) {
        [[unroll]] for (uint part = 0; part < 4; part++) {
            uint index = quad_start(tile, round) + part;
            quads[round][part] = index < count ? words.at[index] : padding;
        }
    }
}

void store_quads(Words words, uint tile, uint count) {
    if (is_whole_and_aligned(words, tile, count)) {
        [[unroll]] for (uint round = 0; round < QUADS; round++) {
            Quads(words).at[quad_start(tile, round) / 4] = quads[round];
        }
        return;
    }
    [[unroll]] for (uint round = 0; round < QUADS; round++) {
        [[unroll]] for (uint part = 0; part < 4; part++) {
            uint index = quad_start(tile, round) + part;
            if (index < count) words.at[index] = quads[round][part];
        }
    }
}
