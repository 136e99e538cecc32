#version 460
// Turns a count into the size of a dispatch, and clears as many look-back states as it needs.
#include "common/group.glsl"
#include "common/control.glsl"

layout(push_constant) uniform Arguments {
    Count count;
    Control control;
    uint tile_size;
    uint state_words;
};

const uint MOST_GROUPS_IN_A_ROW = 65535;

void main() {
    // An empty input still gets a group, to write a total of zero.
    uint tiles = max(tiles_of(resolve(count), tile_size), 1);
    if (gl_GlobalInvocationID.x == 0) {
        uint rows = tiles_of(tiles, MOST_GROUPS_IN_A_ROW);
        control.groups = uvec3(tiles_of(tiles, rows), rows, 1);
        control.next_tile = 0;
    }
    uint step = gl_NumWorkGroups.x * THREADS;
    for (uint word = gl_GlobalInvocationID.x; word < tiles * state_words; word += step) {
        control.states[word] = 0;
    }
}
