#version 460
// Packs the marked words, or their indices, in order.
#include "marks.glsl"

// Whether to write indices in place of the source's words.
layout(constant_id = 3) const bool INDICES = false;
// A lone group needs no marks: it reads the flags itself.
layout(constant_id = 4) const bool ALONE = false;

// Packs a tile's elements from `start` on, and returns where they end.
uint pack_tile(uint tile, uint bits, uint start) {
    uint first = tile * TILE + piece_in_tile(0, ITEMS), words[ITEMS];
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        words[round] = first + round * gl_SubgroupSize;
        if (!INDICES && (bits & 1u << round) != 0) words[round] = source.at[words[round]];
    }
    Sums sums = sum_subgroups(subgroupAdd(bitCount(bits)));
    uint next = start + sums.before;
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        bool keep = (bits & 1u << round) != 0;
        Sums keepers = count_lanes(subgroupBallot(keep));
        if (keep) target.at[next + keepers.before] = words[round];
        next += keepers.total;
    }
    return start + sums.total;
}

void main() {
    uint len = resolve(count), next = 0;
    Run run = own_tiles(len);
    if (len == 0 && gl_GlobalInvocationID.x == 0) kept.at[0] = 0;
    if (run.first >= run.end) return;

    for (uint group = THREAD; group < gl_WorkGroupID.x; group += THREADS) next += marks.at[group];
    next = sum_subgroups(subgroupAdd(next)).total;
    for (uint tile = run.first; tile < run.end; tile++) {
        next = pack_tile(
            tile, ALONE ? read_flags(tile, len) : marks.at[place_of_marks(tile)], next);
    }
    if (run.end * TILE >= len && THREAD == 0) kept.at[0] = next;
}
