// Point lights, and their bins. Each column of tiles, each row of tiles and each shell of distance
// from the camera has a bit per light, and a point takes the lights that all three of its own have.
// A bit mask cannot overflow, and keeps the lights in order, so pictures repeat.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "tables.glsl"

const uint LIGHT_TILE = 16;
// Sixteen per doubling of the distance, from 1/16 on.
const uint SHELLS = 384;

uint lightWords() {
    return (frame.light_count + 31) / 32;
}

// The numbers of the three bins that hold a pixel at a distance.
uvec3 lightBins(ivec2 pixel, float away) {
    uvec2 tile = uvec2(clamp(pixel, ivec2(0), ivec2(frame.size) - 1)) / LIGHT_TILE;
    uint shell = uint(clamp((floatBitsToInt(away) >> 19) - (123 << 4), 0, int(SHELLS) - 1));
    uint columns = (frame.size.x + LIGHT_TILE - 1) / LIGHT_TILE;
    return uvec3(shell, SHELLS + tile.x, SHELLS + columns + tile.y);
}

// What reaches `position`, by the inverse square, faded to nothing at the range as glTF advises.
vec3 arrivingLight(PointLight lamp, vec3 position, out vec3 toLight) {
    toLight = lamp.position + frame.lights_offset - position;
    float squared = max(dot(toLight, toLight), 1e-8), share = squared / (lamp.range * lamp.range);
    toLight *= inversesqrt(squared);
    return share < 1.0 ? lamp.color * (1.0 - share * share) / squared : vec3(0.0);
}

#endif
