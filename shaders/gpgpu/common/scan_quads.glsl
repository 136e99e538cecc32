// The running sums of a tile that quads.glsl has loaded.

// Replaces each word by the sum of the words before it in its subgroup's stretch, and of itself
// if `inclusive`. Adding the result's `before` to each gives the sums within the tile.
Sums scan_quads(bool inclusive) {
    uint earlier_rounds = 0;
    [[unroll]] for (uint round = 0; round < QUADS; round++) {
        uvec4 quad = quads[round];
        [[unroll]] for (uint part = 1; part < 4; part++) {
            quad[part] = add(quad[part - 1], quad[part]);
        }
        Sums lanes = sum_lanes(quad.w);
        if (!inclusive) quad = uvec4(0, quad.xyz);
        quads[round] = add(add(earlier_rounds, lanes.before), quad);
        earlier_rounds = add(earlier_rounds, lanes.total);
    }
    return sum_subgroups(earlier_rounds);
}

void add_to_quads(uint value) {
    [[unroll]] for (uint round = 0; round < QUADS; round++) quads[round] = add(value, quads[round]);
}
