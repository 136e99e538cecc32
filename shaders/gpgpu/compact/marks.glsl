// A compaction is two dispatches. mark.comp shrinks the flags to a bit each and counts them, and
// pack.comp moves what is kept. In both, a group takes the same run of consecutive tiles.
#include "../common/group.glsl"
#include "../common/sums.glsl"

layout(push_constant) uniform Arguments {
    Count count;
    Words flags;
    // The number kept by each group, then a word of marks for each thread of each tile.
    Words marks;
    Words source;
    Words target;
    Words kept;
};

struct Run {
    uint first;
    uint end;
};

Run own_tiles(uint len) {
    uint tiles = tiles_of(len, TILE), each = tiles_of(tiles, gl_NumWorkGroups.x);
    return Run(gl_WorkGroupID.x * each, min((gl_WorkGroupID.x + 1) * each, tiles));
}

uint place_of_marks(uint tile) {
    return gl_NumWorkGroups.x + tile * THREADS + THREAD;
}

// Bit `round` is the flag of this thread's element in that round, so ITEMS is at most 32.
uint read_flags(uint tile, uint len) {
    uint items[ITEMS], bits = 0;
    load_tile(flags, tile, len, 0, items);
    [[unroll]] for (uint round = 0; round < ITEMS; round++) bits |= min(items[round], 1) << round;
    return bits;
}
