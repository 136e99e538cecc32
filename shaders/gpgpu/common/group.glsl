// What every kernel starts with: its group, buffer addresses, and the element count.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require

// A multiple of every subgroup size, so SPIR-V 1.6 promises full subgroups.
// The host has the same number in tuning.rs.
const uint THREADS = 256;
layout(local_size_x = THREADS) in;

// A group works on a tile at a time, of this many elements a thread.
layout(constant_id = 0) const uint ITEMS = 4;
#define TILE (THREADS * ITEMS)

// Vulkan does not tie gl_LocalInvocationIndex to subgroups, so threads are numbered by subgroup.
#define LANE gl_SubgroupInvocationID
#define THREAD (gl_SubgroupID * gl_SubgroupSize + LANE)

// Nothing checks an access through an address. The host keeps buffers under 2^30 words, so no
// index or byte offset overflows.
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };

struct Count {
    Words source;
    uint on_gpu;
    uint capacity;
};

uint resolve(Count count) {
    return count.on_gpu != 0 ? min(count.source.at[0], count.capacity) : count.capacity;
}

uint tiles_of(uint count, uint tile_size) {
    return (count + tile_size - 1) / tile_size;
}

// Dispatches fold into rows to stay within 65,535 groups, so a few spare groups may follow.
uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// A tile in order: each subgroup owns a stretch, and takes one piece a lane in each round.
uint piece_in_tile(uint round, uint rounds) {
    return (gl_SubgroupID * rounds + round) * gl_SubgroupSize + LANE;
}

// This thread's words of a tile, a round each. Words from `count` on read as `padding`.
void load_tile(Words words, uint tile, uint count, uint padding, out uint items[ITEMS]) {
    uint first = tile * TILE + piece_in_tile(0, ITEMS);
    if ((tile + 1) * TILE <= count) {
        [[unroll]] for (uint round = 0; round < ITEMS; round++) {
            items[round] = words.at[first + round * gl_SubgroupSize];
        }
        return;
    }
    [[unroll]] for (uint round = 0; round < ITEMS; round++) {
        uint index = first + round * gl_SubgroupSize;
        items[round] = index < count ? words.at[index] : padding;
    }
}
