// The lists behind one selection of parts that hardware draws in order, such as the transparent.
//
//   select.comp   a depth key for each candidate that shows, else 0 -> `keys` and `records`
//   (compaction, then a stable sort)                                -> `list`, far to near
//   measure.comp  where runs start, or how many indices each takes   -> `marks`
//   (compaction, or a scan)                                         -> `starts`
//   commands.comp                                                   -> `draws` and `merged`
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

struct Ordered {
    Candidates batches;
    MutableWords keys;
    Records records;
    MutableWords list;
    // The length of the list, then the number of runs or merged indices.
    MutableWords totals;
    MutableWords marks;
    MutableWords starts;
    Draws draws;
    MutableWords merged;
    // Red, green and blue per pixel, in fixed point.
    MutableWords light;
    uint batch_count;
    uint candidates;
    uint group;
    // The one material that is selected, or NONE for the whole group.
    uint material;
    // The least and most vertices of a selected part.
    uvec2 vertex_range;
    uint method;
    uint blends;
};
layout(push_constant, scalar) uniform Push { Ordered ordered; };

// One in `light`. That leaves room for 2^19 additions, more than a GPU has in flight.
const float FULL_LIGHT = 8192.0;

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
