#version 460
// Writes new values over scattered elements of an array. A thread per word.
#include "lib/patches.glsl"

void main() {
    uint index, word;
    if (findPatch(1, index, word)) patches.target.at[index * patches.stride + word] = patchedWord(1, 0);
}
