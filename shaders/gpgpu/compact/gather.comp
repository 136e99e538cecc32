#version 460
// target[i] = source[indices[i]] for elements of several words, with neighbouring threads on
// neighbouring words.
#include "../common/group.glsl"

layout(constant_id = 1) const uint WORDS = 2;

layout(push_constant) uniform Arguments {
    Count count;
    Words indices;
    Words source;
    Words target;
};

void main() {
    uint end = resolve(count) * WORDS;
    for (uint tile = gl_WorkGroupID.x; tile * TILE < end; tile += gl_NumWorkGroups.x) {
        // All loads come first, and are clamped, not skipped, so that they are in flight together.
        uint first = tile * TILE + THREAD, words[ITEMS];
        [[unroll]] for (uint item = 0; item < ITEMS; item++) {
            uint word = min(first + item * THREADS, end - 1);
            words[item] = source.at[indices.at[word / WORDS] * WORDS + word % WORDS];
        }
        [[unroll]] for (uint item = 0; item < ITEMS; item++) {
            if (first + item * THREADS < end) target.at[first + item * THREADS] = words[item];
        }
    }
}
