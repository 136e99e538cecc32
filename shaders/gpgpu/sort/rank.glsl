// Orders one tile by one digit, stably, in shared memory.
#include "../common/sums.glsl"

// The larger of a tile, and of DIGITS counters for each subgroup.
layout(constant_id = 6) const uint STAGE_WORDS = 4096;

// Holds the counters while keys are ranked, and then the ordered tile.
shared uint stage[STAGE_WORDS];

// Where in the ordered tile each of this thread's elements belongs.
uint slots[ITEMS];

// Counts the lanes that hold the same digit as this one, with a ballot for each bit.
Sums count_peers(uint digit) {
    uvec4 peers = subgroupBallot(true);
    [[unroll]] for (uint bit = 0; bit < DIGIT_BITS; bit++) {
        bool is_set = (digit & 1u << bit) != 0;
        peers &= subgroupBallot(is_set) ^ (is_set ? 0 : ~0u);
    }
    return count_lanes(peers);
}

// Fills `slots`. Padding follows the real keys, and as LAST_KEY it stays behind them.
// Thread d gets back the first slot of digit d.
uint rank(uint keys[ITEMS], uint shift, uint key_bits) {
    uint counters = gl_SubgroupID * DIGITS;
    for (uint digit = LANE; digit < DIGITS; digit += gl_SubgroupSize) stage[counters + digit] = 0;

    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        uint digit = digit_of(keys[round], shift, key_bits);
        Sums peers = count_peers(digit);
        subgroupBarrier();
        uint earlier_rounds = stage[counters + digit];
        subgroupBarrier();
        if (peers.before == 0) stage[counters + digit] = earlier_rounds + peers.total;
        slots[round] = earlier_rounds + peers.before;
    }
    barrier();

    // Each counter becomes the first slot of its digit and subgroup.
    uint end = THREAD < DIGITS ? gl_NumSubgroups * DIGITS : 0, total = 0;
    for (uint counter = THREAD; counter < end; counter += DIGITS) total += stage[counter];
    uint first_slot = sum_threads(total).before, next = first_slot;
    for (uint counter = THREAD; counter < end; counter += DIGITS) {
        uint keys_counted = stage[counter];
        stage[counter] = next;
        next += keys_counted;
    }
    barrier();

    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        slots[round] += stage[counters + digit_of(keys[round], shift, key_bits)];
    }
    return first_slot;
}

// Leaves `items` in `stage`, in their new order.
void stage_in_order(uint items[ITEMS]) {
    barrier();
    [[unroll]] for (uint round = 0; round < ITEMS; round++) stage[slots[round]] = items[round];
    barrier();
}
