// A grid is built in three steps: hash.comp, a sort of the points by bucket, and fill.comp.
#include "../common/group.glsl"
#include "../include/neighbour_cells.h"

layout(buffer_reference, buffer_reference_align = 8) buffer Table { uvec2 at[]; };

layout(push_constant) uniform Arguments {
    Count count;
    Words elements;
    Words buckets;
    Words indices;
    Table table;
    Quads points;
    // These two are in words.
    uint stride;
    uint offset;
    uint has_z;
    uint most_buckets;
    // Floats, as bits.
    uint radius;
    uint inverse_radius;
};

uvec3 position_bits(uint index) {
    uint x = index * stride + offset;
    return uvec3(elements.at[x], elements.at[x + 1], has_z != 0 ? elements.at[x + 2] : 0);
}
