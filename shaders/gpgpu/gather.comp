#version 460
// target[i] = source[indices[i]] for elements of several words, with neighbouring threads on
// neighbouring words.
#include "common/group.glsl"

layout(constant_id = 1) const uint WORDS = 2;

layout(push_constant) uniform Arguments {
    Count count;
    Words indices;
    Words source;
    Words target;
    // The elements that one group copies.
    uint tile_size;
};

void main() {
    uint first = group_index() * tile_size;
    uint end = min(first + tile_size, resolve(count)) * WORDS;
    for (uint word = first * WORDS + THREAD; word < end; word += THREADS) {
        target.at[word] = source.at[indices.at[word / WORDS] * WORDS + word % WORDS];
    }
}
