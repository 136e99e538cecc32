// The lists behind one selection of parts that hardware draws in order, such as the transparent.
//
//   select.comp   a depth key for each candidate that shows, else 0 -> `keys` and `records`
//   (compaction, then a stable sort)                                -> `list`, far to near
//   measure.comp  where runs start, or how many indices each takes   -> `marks`
//   (compaction, or a scan)                                         -> `starts`
//   commands.comp                                                   -> `draws` and `merged`
//
// Before the last step, `tiles.comp` may draw the list in compute, which leaves those draws empty.
#ifndef ORDERED_GLSL
#define ORDERED_GLSL

#include "instance.glsl"

// A batch that may hold parts of the selection. Each instance has `parts` candidates.
POINTER(4) readonly buffer Candidates {
    uint span;
    uint first;
    uint parts;
};

// A span, an instance and a part.
POINTER(4) buffer Records { uvec3 at[]; };

// How the list becomes draws: one per run of one part, one per entry, or one over merged indices.
const uint BY_RUNS = 0, ONE_BY_ONE = 1, BY_MERGING = 2;
// A merged index is a place in the list above this many bits of vertex.
const uint MERGED_VERTEX_BITS = 8;

POINTER(4) buffer OrderedTotals {
    // The length of the list, and the number of runs or merged indices.
    uint entries;
    uint measured;
    // For tiles: the list's triangles, how often they touch a tile, and whether hardware must draw them.
    uint triangles;
    uint touches;
    uint refused;
};

struct Ordered {
    Candidates batches;
    MutableWords keys;
    Records records;
    MutableWords list;
    OrderedTotals totals;
    MutableWords marks;
    MutableWords starts;
    Draws draws;
    MutableWords merged;
    // Per pixel, the light of points; and after those, a word each of the channels that have reached white.
    Keys light;
    uint batch_count;
    uint candidates;
    uint group;
    // The one material that is selected, or NONE for the whole group.
    uint material;
    // The least and most vertices of a selected part.
    uvec2 vertex_range;
    uint method;
    uint blends;
    // Whether `tiles.comp` is offered the list.
    uint tiled;
    uint padding;
};
layout(push_constant, scalar) uniform Push { Ordered ordered; };

// Red, green and blue share one 64-bit sum, in which this is white.
const uint FULL_LIGHT = 8192, LIGHT_BITS = 21;

uvec3 lightChannels(uint64_t sum) {
    return uvec3(sum, sum >> LIGHT_BITS, sum >> (2 * LIGHT_BITS)) & ((1u << LIGHT_BITS) - 1);
}

MutableWords whiteChannels() {
    return MutableWords(uint64_t(ordered.light) + 8ul * frame.size.x * frame.size.y);
}

// Finds a candidate's span, instance and place among the instance's parts. False if it is not live.
bool findCandidate(uint candidate, out uvec3 found) {
    SEARCH(batch, 0, ordered.batch_count, (ordered.batches + batch).first, candidate)
    Candidates candidates = ordered.batches + batch;
    uint number = candidate - candidates.first;
    found = uvec3(candidates.span, number / candidates.parts, number % candidates.parts);
    Span span = frame.spans + found.x;
    return (span.layers & frame.layers) != 0 && isLive(span, found.y);
}

uvec3 recordAt(uint place) {
    return ordered.records.at[ordered.list.at[place]];
}

#endif
