#version 460
// Writes new values over scattered instances of a stored data texture. A thread per texel.
#include "lib/patches.glsl"

layout(binding = 0, rgba32ui) writeonly uniform uimage2DArray data_texture;

void main() {
    uint index, texel;
    if (!findPatch(4, index, texel)) return;
    uvec2 size = imageSize(data_texture).xy;
    uint number = index * (patches.stride / 4) + texel, row = number / size.x;
    imageStore(data_texture, ivec3(number % size.x, row % size.y, row / size.y),
        uvec4(patchedWord(4, 0), patchedWord(4, 1), patchedWord(4, 2), patchedWord(4, 3)));
}
