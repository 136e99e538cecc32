#version 460
// Turns the sorted list into indirect draws. A thread per candidate, of which most have no work.
#include "lib/ordered.glsl"
#include "lib/statistics.glsl"

layout(local_size_x = 256) in;

Draw drawOf(uint first, uint end) {
    Part part = frame.parts + recordAt(first).z;
    return Draw(3 * part.triangles, end - first, part.first_index, part.base_vertex, first);
}

void main() {
    uint thread = THREAD_NUMBER, entries = ordered.totals.entries, total = ordered.totals.measured;
    bool drawsAll = ordered.method == ONE_BY_ONE || (ordered.method == BY_RUNS && LACKS_DRAW_COUNT);
    if (drawsAll && thread < ordered.candidates) ordered.draws.at[thread] = Draw(0, 0, 0, 0, 0);
    if (ordered.tiled != 0) {
        bool drawn = ordered.totals.refused == 0;
        uvec3 found;
        if (thread < entries && findCandidate(ordered.list.at[thread], found) && found.z == 0) countOne(drawn ? BY_COMPUTE : BY_HARDWARE);
        if (drawn) {
            if (thread == 0) {
                ordered.totals.measured = 0;
                ordered.draws.at[0] = Draw(0, 0, 0, 0, 0);
            }
            return;
        }
    }
    if (ordered.method == BY_RUNS && thread < total) {
        uint end = thread + 1 < total ? ordered.starts.at[thread + 1] : entries;
        ordered.draws.at[thread] = drawOf(ordered.starts.at[thread], end);
    }
    if (ordered.method == ONE_BY_ONE && thread < entries) ordered.draws.at[thread] = drawOf(thread, thread + 1);
    if (ordered.method == BY_MERGING) {
        if (thread == 0) ordered.draws.at[0] = Draw(total, 1, 0, 0, 0);
        if (thread >= entries) return;
        Part part = frame.parts + recordAt(thread).z;
        uint start = ordered.starts.at[thread];
        for (uint index = 0; index < 3 * part.triangles; index++) {
            ordered.merged.at[start + index] = thread << MERGED_VERTEX_BITS | frame.indices.at[part.first_index + index];
        }
    }
}
