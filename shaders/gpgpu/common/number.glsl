// Elements travel as bits. This says what they mean.
const uint UNSIGNED = 0, SIGNED = 1, FLOAT = 2;
layout(constant_id = 1) const uint NUMBER = UNSIGNED;

const uint SIGN_BIT = 0x80000000u;

// Bits whose unsigned order is the numbers' order; for floats, IEEE 754's total order.
uint ordered(uint bits) {
    if (NUMBER == FLOAT) return bits ^ (uint(int(bits) >> 31) | SIGN_BIT);
    return NUMBER == SIGNED ? bits ^ SIGN_BIT : bits;
}

bool is_nan(uint bits) {
    return NUMBER == FLOAT && (bits & ~SIGN_BIT) > 0x7f800000u;
}
