#version 460
// Turns flags into marks, and counts each group's.
#include "marks.glsl"

void main() {
    uint len = resolve(count), marked = 0;
    Run run = own_tiles(len);
    if (run.first >= run.end) return;
    for (uint tile = run.first; tile < run.end; tile++) {
        uint bits = read_flags(tile, len);
        marks.at[place_of_marks(tile)] = bits;
        marked += bitCount(bits);
    }
    marked = sum_subgroups(subgroupAdd(marked)).total;
    if (THREAD == 0) marks.at[gl_WorkGroupID.x] = marked;
}
