// What prepare.comp sets up for the dispatches that follow it.
layout(buffer_reference, buffer_reference_align = 16) buffer Control {
    uvec3 groups;
    uint next_tile;
    // Two words a tile; see scan/look_back.glsl.
    uint states[];
};
