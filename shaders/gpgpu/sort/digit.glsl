// A radix sort takes the keys' digits from the lowest up. Each pass is count.comp, offsets.comp
// and scatter.comp, so no group waits for another.
#include "../common/number.glsl"

// At most 8, so that each digit has a thread.
layout(constant_id = 3) const uint DIGIT_BITS = 8;
layout(constant_id = 4) const bool PAIRS = false;
#define DIGITS (1u << DIGIT_BITS)

// The last of all keys.
#define LAST_KEY (NUMBER == UNSIGNED ? ~0u : ~SIGN_BIT)

// Bits of the key from `key_bits` up do not count.
uint digit_of(uint key, uint shift, uint key_bits) {
    return ordered(key) >> shift & (1u << min(key_bits - shift, DIGIT_BITS)) - 1;
}
