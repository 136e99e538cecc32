#version 460
// Packs the words whose flags are set, or their indices, in order.
#include "common/group.glsl"
#include "common/sums.glsl"
#include "common/look_back.glsl"

layout(constant_id = 4) const bool INDICES = false;

layout(push_constant) uniform Arguments {
    Count count;
    Control control;
    Words flags;
    Words source;
    Words target;
    Words kept;
};

// Bit `round` is the flag of this thread's element in that round, so ITEMS is at most 32.
uint load_flags(uint tile, uint len) {
    uint bits = 0;
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        // Clamping, unlike a branch, lets all the loads be in flight together.
        uint index = tile * TILE + piece_in_tile(round, ITEMS);
        uint flag = flags.at[min(index, len - 1)];
        bits |= uint(flag != 0) * uint(index < len) << round;
    }
    return bits;
}

uint share_of_total(uint tile) {
    uint set = 0;
    [[dont_unroll]] for (uint item = 0; item < ITEMS; item++) {
        set += uint(flags.at[tile * TILE + item * THREADS + THREAD] != 0);
    }
    return set;
}

void main() {
    uint len = resolve(count), tile = take_tile(control);
    if (tile > last_tile(len)) return;
    if (len == 0) {
        if (THREAD == 0) kept.at[0] = 0;
        return;
    }

    uint bits = load_flags(tile, len);
    uint words[ITEMS];
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        uint index = tile * TILE + piece_in_tile(round, ITEMS);
        words[round] = INDICES ? index : source.at[min(index, len - 1)];
    }
    Sums sums = sum_subgroups(subgroupAdd(bitCount(bits)));
    uint earlier_tiles = look_back(control, tile, sums.total);

    uint next = earlier_tiles + sums.before;
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        bool keep = (bits >> round & 1) != 0;
        uvec4 keepers = subgroupBallot(keep);
        uint slot = next + subgroupBallotExclusiveBitCount(keepers);
        if (keep) target.at[slot] = words[round];
        next += subgroupBallotBitCount(keepers);
    }
    if (tile == last_tile(len) && THREAD == 0) kept.at[0] = earlier_tiles + sums.total;
}
