// Sums across a group, at any subgroup size. All threads call these together.

// Otherwise integers: signed and unsigned sums have the same bits. Zero is all zeros either way.
layout(constant_id = 2) const bool ADD_FLOATS = false;
// The words of a ballot that the device's widest subgroup fills.
layout(constant_id = 7) const uint BALLOT_WORDS = 4;

uint add(uint a, uint b) {
    return ADD_FLOATS ? floatBitsToUint(uintBitsToFloat(a) + uintBitsToFloat(b)) : a + b;
}

uvec4 add(uint a, uvec4 b) {
    return uvec4(add(a, b.x), add(a, b.y), add(a, b.z), add(a, b.w));
}

uint subgroup_sum(uint bits) {
    if (ADD_FLOATS) return floatBitsToUint(subgroupAdd(uintBitsToFloat(bits)));
    return subgroupAdd(bits);
}

uint sum_of_earlier_lanes(uint bits) {
    if (ADD_FLOATS) return floatBitsToUint(subgroupExclusiveAdd(uintBitsToFloat(bits)));
    return subgroupExclusiveAdd(bits);
}

struct Sums {
    uint before;
    uint total;
};

shared uint subgroup_totals[THREADS];

// `total` is the same in all lanes of a subgroup.
Sums sum_subgroups(uint total) {
    // An earlier call may still be reading.
    barrier();
    if (LANE == 0) subgroup_totals[gl_SubgroupID] = total;
    barrier();
    Sums sums = Sums(0, 0);
    for (uint other = LANE; other < gl_NumSubgroups; other += gl_SubgroupSize) {
        uint value = subgroup_totals[other];
        sums.before = add(sums.before, other < gl_SubgroupID ? value : 0);
        sums.total = add(sums.total, value);
    }
    return Sums(subgroup_sum(sums.before), subgroup_sum(sums.total));
}

Sums sum_lanes(uint value) {
    uint before = sum_of_earlier_lanes(value);
    return Sums(before, subgroupShuffle(add(before, value), gl_SubgroupSize - 1));
}

// Counts the lanes in a ballot, which may differ from lane to lane.
Sums count_lanes(uvec4 ballot) {
    Sums sums = Sums(0, 0);
    [[unroll]] for (uint word = 0; word < BALLOT_WORDS; word++) {
        sums.before += bitCount(ballot[word] & gl_SubgroupLtMask[word]);
        sums.total += bitCount(ballot[word]);
    }
    return sums;
}

Sums sum_threads(uint value) {
    Sums lanes = sum_lanes(value), subgroups = sum_subgroups(lanes.total);
    return Sums(add(subgroups.before, lanes.before), subgroups.total);
}
