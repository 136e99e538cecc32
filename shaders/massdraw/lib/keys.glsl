// The visibility buffer's key: 28 bits of depth, a bit that marks a pixel as not yet shaded, and
// 35 bits of id. The nearest wins, and the higher id breaks a tie. Shading leaves the instance's
// slot plus one in place of the id, so a later chunk, whose ids start again, wins ties too.
#ifndef KEYS_GLSL
#define KEYS_GLSL

#include "tables.glsl"

const uint64_t UNSHADED = 1ul << 35;
const uint64_t ID_MASK = UNSHADED - 1;
// Depths from 2^-31 to 1 keep all their bits without the top of the exponent.
const int DEPTH_FLOOR = 96 << 23;

uint depthCode(float depth) {
    return uint(max(floatBitsToInt(min(depth, 1.0)), DEPTH_FLOOR) - DEPTH_FLOOR);
}

float depthOfCode(uint code) {
    return min(intBitsToFloat(int(code) + DEPTH_FLOOR), 1.0);
}

// The 2^23 codes from here on are nearer than the near plane. They are the places in the 2D order.
const uint FIRST_LAYERED_CODE = (31u << 23) + 1;

// `layeredCode` is an instance's, which is 0 unless it is layered.
uint depthCode(float depth, uint layeredCode) {
    return (FEATURES & (1u << LAYERED)) != 0 && layeredCode != 0 ? layeredCode : depthCode(depth);
}

uint64_t makeKey(uint code, uint64_t id) {
    return uint64_t(code) << 36 | UNSHADED | id;
}

// `atomicMax`. Without 64-bit atomics the work is run twice: first for the high half, and then,
// among those that have the winner's, for the low one.
void raiseKey(Keys keys, uint at, uint64_t key) {
    if (!LACKS_WIDE_ATOMICS) {
        atomicMax(keys.at[at], key);
        return;
    }
    MutableWords words = MutableWords(keys);
    uvec2 halves = unpackUint2x32(key);
    if ((frame.flags & LOW_HALF) == 0) {
        if (atomicMax(words.at[2 * at + 1], halves.y) < halves.y) words.at[2 * at] = 0;
    } else if (words.at[2 * at + 1] == halves.y) {
        atomicMax(words.at[2 * at], halves.x);
    }
}

uint keyDepth(uint64_t key) {
    return uint(key >> 36);
}

// Bits that sort as the floats do.
uint sortable(float value) {
    uint bits = value == 0.0 ? 0 : floatBitsToUint(value);
    return bits ^ (uint(int(bits) >> 31) | 0x80000000u);
}

float fromSortable(uint bits) {
    return uintBitsToFloat(bits ^ (uint(int(~bits) >> 31) | 0x80000000u));
}

uint pixelNumber(ivec2 pixel) {
    return uint(pixel.y) * frame.size.x + uint(pixel.x);
}

// The pixel of a picture of size `to` that lies under the centre of a pixel of one of size `from`.
uvec2 scaledPixel(uvec2 pixel, uvec2 from, uvec2 to) {
    return (2 * pixel + 1) * to / (2 * from);
}

void countOverdraw(uint pixel) {
    if ((FEATURES & (1u << OVERDRAW)) != 0 && (frame.flags & LOW_HALF) == 0) atomicAdd(frame.overdraw.at[pixel], 1);
}

// The slot of the instance that a shaded pixel shows, or NONE.
uint ownerOf(uint pixel) {
    uint slot = uint(frame.keys.at[pixel]) - 1;
    return slot < frame.slot_count ? slot : NONE;
}

// Where the centre of a pixel is in normalised device coordinates.
vec2 pixelToNdc(ivec2 pixel) {
    return ((vec2(pixel) + 0.5) / vec2(frame.size) - 0.5) * vec2(2.0, -2.0);
}

vec2 ndcToScreen(vec2 ndc) {
    precise vec2 screen = fma(ndc, vec2(frame.size) * vec2(0.5, -0.5), vec2(frame.size) * 0.5);
    return screen;
}

// Whether the box on screen is near enough for the compute rasteriser's fixed-point coordinates.
bool isInGuardBand(vec2 low, vec2 high) {
    const float band = 4096.0;
    return all(greaterThan(low, vec2(-band))) && all(lessThan(high, vec2(frame.size) + band));
}

// Level n of the depth pyramid holds the farthest depth code of each 2^n by 2^n pixels.
uvec2 levelSize(uint level) {
    return (frame.size + (1u << level) - 1) >> level;
}

// A bound that leaves room for odd sizes, and needs no table: level n takes a 4^n-th of this.
uint levelStart(uint level) {
    uvec2 padded = levelSize(PYRAMID_LEVELS - 1) << (PYRAMID_LEVELS - 1);
    uint area = padded.x * padded.y;
    return (area - (area >> (2 * level))) / 3 * 4;
}

#endif
