#version 460
// Running sums, in one pass over memory.
#include "../common/group.glsl"
#include "../common/sums.glsl"
#include "../common/quads.glsl"
#include "../common/scan_quads.glsl"
#include "look_back.glsl"

layout(push_constant) uniform Arguments {
    Count count;
    Control control;
    Words source;
    Words target;
    Words total;
    uint wants_total;
    uint inclusive;
};

uint share_of_total(uint tile) {
    uint sum = 0;
    [[dont_unroll]] for (uint item = 0; item < ITEMS; item++) {
        sum = add(sum, source.at[tile * TILE + item * THREADS + THREAD]);
    }
    return sum;
}

void main() {
    uint len = resolve(count), tile = take_tile(control);
    if (tile > last_tile(len)) return;

    load_quads(source, tile, len, 0);
    Sums sums = scan_quads(inclusive != 0);
    uint earlier_tiles = look_back(control, tile, sums.total);
    add_to_quads(add(earlier_tiles, sums.before));
    store_quads(target, tile, len);

    if (wants_total != 0 && tile == last_tile(len) && THREAD == 0) {
        total.at[0] = add(earlier_tiles, sums.total);
    }
}
