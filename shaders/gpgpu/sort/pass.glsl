// The arguments of one pass.
#include "digit.glsl"
#include "table.glsl"

layout(push_constant) uniform Arguments {
    Count count;
    Words table;
    Words keys_in;
    Words keys_out;
    Words values_in;
    Words values_out;
    uint shift;
    uint key_bits;
};
