#version 460
// A group for each digit turns its row of counts into the number of such keys in earlier tiles.
#include "../common/group.glsl"
#include "../common/sums.glsl"
#include "../common/quads.glsl"
#include "../common/scan_quads.glsl"
#include "table.glsl"

layout(push_constant) uniform Arguments {
    Count count;
    Words table;
    uint keys_per_tile;
};

// The address `words` further on, without 64-bit integers.
Words advance(Words start, uint words) {
    uint carry, low = uaddCarry(uvec2(start).x, 4 * words, carry);
    return Words(uvec2(low, uvec2(start).y + carry));
}

void main() {
    uint digit = gl_WorkGroupID.x, entries = tiles_of(resolve(count), keys_per_tile);
    if (entries <= FEW_TILES) return;
    Words row = advance(table, row_start(digit, entries));
    uint total = 0;
    for (uint stretch = 0; stretch * TILE < entries; stretch++) {
        load_quads(row, stretch, entries, 0);
        Sums sums = scan_quads(false);
        add_to_quads(total + sums.before);
        store_quads(row, stretch, entries);
        total += sums.total;
    }
    if (THREAD == 0) table.at[digit] = total;
}
