#version 460
// Counts values in bins of equal width. The host has zeroed the bins.
#include "common/group.glsl"
#include "common/number.glsl"
#include "common/quads.glsl"

layout(push_constant) uniform Arguments {
    Count count;
    Words source;
    Words bins;
    uint bin_count;
    uint start;
    uint width;
};

// The first bins are counted in shared memory, and the rest straight in the output.
const uint SHARED_BINS = 4096;
const uint NO_BIN = ~0u;

shared uint shared_bins[SHARED_BINS];

uint bin_of(uint value) {
    if (NUMBER != FLOAT) return ordered(value) < ordered(start) ? NO_BIN : (value - start) / width;
    float offset = uintBitsToFloat(value) - uintBitsToFloat(start);
    float bin = offset / uintBitsToFloat(width);
    // There are fewer than 2^30 bins, and converting a float out of range is undefined.
    return !is_nan(value) && offset >= 0 && bin < float(1 << 30) ? uint(bin) : NO_BIN;
}

void main() {
    uint len = resolve(count), near_bins = min(bin_count, SHARED_BINS);
    if (gl_WorkGroupID.x * TILE >= len) return;
    for (uint bin = THREAD; bin < near_bins; bin += THREADS) shared_bins[bin] = 0;
    barrier();

    for (uint tile = gl_WorkGroupID.x; tile * TILE < len; tile += gl_NumWorkGroups.x) {
        load_quads(source, tile, len, 0);
        [[unroll]] for (uint item = 0; item < ITEMS; item++) {
            bool exists = quad_start(tile, item / 4) + item % 4 < len;
            uint bin = exists ? bin_of(quads[item / 4][item % 4]) : NO_BIN;
            if (bin < near_bins) {
                atomicAdd(shared_bins[bin], 1);
            } else if (bin < bin_count) {
                atomicAdd(bins.at[bin], 1);
            }
        }
    }

    barrier();
    for (uint bin = THREAD; bin < near_bins; bin += THREADS) {
        if (shared_bins[bin] != 0) atomicAdd(bins.at[bin], shared_bins[bin]);
    }
}
