#version 460
// Blends a sorted list in compute, tile by tile, where hardware would be slower.
//
//   TILES_BOUND   a thread per triangle: its box of tiles     -> `triangles`, and `touches` per triangle
//   (a scan)                                                  -> `firsts`
//   TILES_LIST    a thread per triangle: one pair per tile    -> `pair_tiles` and `pair_triangles`
//   (a stable sort by tile, which keeps each one far to near)
//   TILES_FIND    a thread per tile: its range of pairs       -> `ranges`
//   TILES_BLEND   a group per tile, from near to far until nothing shows through
//
// Any of the first three can refuse the whole list, which hardware then draws. The two round
// differently, so nothing that culling drops may count towards a refusal.
#include "lib/blending.glsl"
#include "lib/cover.glsl"
#include "lib/dispatch.glsl"
#include "lib/target.glsl"

const uint TILES_BOUND = 0, TILES_LIST = 1, TILES_FIND = 2, TILES_BLEND = 3;
const uint BLEND_TILE = 16, BLEND_GROUP = BLEND_TILE * BLEND_TILE;
// What shows through less than this moves no pixel by half a step of sRGB.
const float FAINTEST_LAYER = 1.0 / 8192.0;

layout(local_size_x = BLEND_GROUP) in;

struct TiledTriangle {
    // A span, an instance, a part and a triangle of it.
    uvec4 source;
    uint first_tile;
    uint tiles_across;
};
POINTER(8) buffer TiledTriangles { TiledTriangle at[]; };
POINTER(8) buffer TileRanges { uvec2 at[]; };

struct TileLists {
    TiledTriangles triangles;
    MutableWords touches;
    MutableWords firsts;
    MutableWords pair_tiles;
    MutableWords pair_triangles;
    TileRanges ranges;
    uint step;
    // The room for pairs.
    uint room;
    // The most triangles in one tile, which are blended one after another: a number, and a share of all pairs.
    uint deepest;
    float deepest_share;
};
layout(binding = 11, scalar) uniform TileListsBlock { TileLists tileLists; };

// A thread lists at most a 4K screen of tiles.
const uint MOST_TOUCHES = 1u << 15;

uvec2 tileGrid() {
    return (frame.size + BLEND_TILE - 1) / BLEND_TILE;
}

Triangle triangleAt(uvec4 source, out Instance instance, out Material material) {
    instance = loadInstance(frame.spans + source.x, source.y);
    Part part = frame.parts + source.z;
    material = materialOf(instance, part);
    return triangleOf(instance, part, material, source.w);
}

bool needsClipping(vec4 clip) {
    vec2 screen = ndcToScreen(clip.xy / clip.w);
    return !(clip.w > 0.0 && clip.z <= clip.w && isInGuardBand(screen, screen));
}

// A bit for each plane of the frustum that the corner is beyond.
uint planesOutside(vec4 clip) {
    uvec3 high = uvec3(greaterThan(clip.xyz, clip.www)), low = uvec3(lessThan(clip.xyz, vec3(-clip.ww, 0.0)));
    uvec3 bits = (high | low << 3) << uvec3(0, 1, 2);
    return bits.x | bits.y | bits.z;
}

void boundTriangle(uint number) {
    uint triangles = ordered.totals.measured / 3;
    if (number == 0) ordered.totals.triangles = triangles;
    if (number >= triangles) return;
    SEARCH(place, 0, ordered.totals.entries, ordered.starts.at[place], 3 * number)
    uvec4 source = uvec4(recordAt(place), number - ordered.starts.at[place] / 3);
    Instance instance;
    Material material;
    Triangle t = triangleAt(source, instance, material);

    uint touches = 0;
    PixelCover cover;
    if (needsClipping(t.a.clip) || needsClipping(t.b.clip) || needsClipping(t.c.clip)) {
        if ((planesOutside(t.a.clip) & planesOutside(t.b.clip) & planesOutside(t.c.clip)) == 0) ordered.totals.refused = 1;
    } else if (findCover(t, instance, material, ivec2(0), ivec2(frame.size) - 1, ivec2(0), cover)) {
        uvec2 low = uvec2(cover.low) / BLEND_TILE, size = uvec2(cover.low + cover.last) / BLEND_TILE - low + 1;
        tileLists.triangles.at[number] = TiledTriangle(source, low.y * tileGrid().x + low.x, size.x);
        touches = size.x * size.y;
    }
    tileLists.touches.at[number] = touches;
}

void listTouches(uint number) {
    if (number >= ordered.totals.triangles) return;
    uint first = tileLists.firsts.at[number], touches = tileLists.touches.at[number];
    // The sums may wrap, but only after some triangle has passed the room.
    if (uint64_t(first) + touches > tileLists.room || touches > MOST_TOUCHES) {
        ordered.totals.refused = 1;
        return;
    }
    uint tile = tileLists.triangles.at[number].first_tile, across = tileLists.triangles.at[number].tiles_across;
    for (uint touch = 0; touch < touches; touch++) {
        tileLists.pair_tiles.at[first + touch] = tile + touch / across * tileGrid().x + touch % across;
        tileLists.pair_triangles.at[first + touch] = number;
    }
}

// The number of pairs whose tile is below `tile`.
uint pairsBelow(uint tile) {
    SEARCH(found, 0, ordered.totals.touches + 1, tileLists.pair_tiles.at[found - 1] + 1, tile)
    return found;
}

void findRange(uint tile) {
    if (tile >= tileGrid().x * tileGrid().y || ordered.totals.refused != 0) return;
    uvec2 range = uvec2(pairsBelow(tile), pairsBelow(tile + 1));
    tileLists.ranges.at[tile] = range;
    if (range.y - range.x > tileLists.deepest + uint(tileLists.deepest_share * float(ordered.totals.touches))) ordered.totals.refused = 1;
}

// Per thread, one triangle of the round, nearest first. Per pixel, a bit for each that shows
// there, and the depth that hides them.
shared uvec4 tileSources[BLEND_GROUP];
shared uint tileMasks[BLEND_GROUP / 32][BLEND_GROUP];
shared uint tileDepths[BLEND_GROUP];
shared uint tilePixelsLeft;

void markPixels(uvec4 source, ivec2 corner) {
    uint local = gl_LocalInvocationID.x;
    Instance instance;
    Material material;
    Triangle t = triangleAt(source, instance, material);
    PixelCover cover;
    ivec2 high = min(corner + int(BLEND_TILE), ivec2(frame.size)) - 1;
    if (!findCover(t, instance, material, corner, high, ivec2(0), cover)) return;
    tileSources[local] = source;
    for (ivec2 at = ivec2(0); at.y <= cover.last.y; at = at.x < cover.last.x ? at + ivec2(1, 0) : ivec2(0, at.y + 1)) {
        if (!coversPixel(cover, at)) continue;
        countOverdraw(pixelNumber(cover.low + at));
        uvec2 inTile = uvec2(cover.low + at - corner);
        uint pixel = inTile.y * BLEND_TILE + inTile.x;
        if (depthCodeAt(cover, at) >= tileDepths[pixel]) atomicOr(tileMasks[local / 32][pixel], 1u << (local & 31));
    }
}

void blendTile(uint tile) {
    if (tile >= tileGrid().x * tileGrid().y || ordered.totals.refused != 0) return;
    uvec2 range = tileLists.ranges.at[tile];
    if (range.x == range.y) return;
    uint local = gl_LocalInvocationID.x;
    ivec2 corner = ivec2(uvec2(tile % tileGrid().x, tile / tileGrid().x) * BLEND_TILE);
    ivec2 pixel = corner + ivec2(local % BLEND_TILE, local / BLEND_TILE);
    tileDepths[local] = all(lessThan(pixel, ivec2(frame.size))) ? keyDepth(frame.keys.at[pixelNumber(pixel)]) : NONE;
    if (local == 0) tilePixelsLeft = BLEND_GROUP;

    // The layers so far, and how much of what is behind them shows. Blending from the far side
    // stops at white after each layer, which caps what the rest can add.
    vec3 sum = vec3(0.0), cap = vec3(1.0);
    float through = 1.0;
    for (uint end = range.y; end > range.x; end -= min(BLEND_GROUP, end - range.x)) {
        for (uint word = 0; word < BLEND_GROUP / 32; word++) tileMasks[word][local] = 0;
        barrier();
        if (tilePixelsLeft == 0 && (FEATURES & (1u << OVERDRAW)) == 0) break;
        if (local < end - range.x) markPixels(tileLists.triangles.at[tileLists.pair_triangles.at[end - 1 - local]].source, corner);
        barrier();

        for (uint word = 0, mask = tileMasks[0][local]; through >= FAINTEST_LAYER; mask &= mask - 1) {
            while (mask == 0 && word + 1 < BLEND_GROUP / 32) mask = tileMasks[++word][local];
            if (mask == 0) break;
            Instance instance;
            Material material;
            Triangle t = triangleAt(tileSources[32 * word + findLSB(mask)], instance, material);
            vec4 color;
            if (!shadeInOrder(fragmentAt(t, weightsAt(t, pixel), instance, material), instance, material, pixel, color)) continue;
            sum += through * mix(vec3(0.0), min(color.rgb, 1.0), greaterThan(color.rgb, vec3(0.0)));
            through *= 1.0 - color.a;
            cap = min(cap, sum + through);
            if (!(through >= FAINTEST_LAYER)) {
                tileDepths[local] = NONE;
                atomicAdd(tilePixelsLeft, NONE);
            }
        }
    }
    if (through == 1.0 && sum == vec3(0.0)) return;
    vec4 behind = loadPixel(pixel);
    storePixel(pixel, vec4(min(sum + through * behind.rgb, cap), mix(1.0, behind.a, through)));
}

void main() {
    if (tileLists.step == TILES_BOUND) boundTriangle(THREAD_NUMBER);
    else if (tileLists.step == TILES_LIST) listTouches(THREAD_NUMBER);
    else if (tileLists.step == TILES_FIND) findRange(THREAD_NUMBER);
    else blendTile(GROUP_NUMBER);
}
