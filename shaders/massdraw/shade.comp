#version 460
// Shades, once, each pixel whose winning triangle has a material of this shader.
#include "lib/geometry.glsl"
#include "lib/lighting.glsl"
#include "lib/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
struct Shading {
    uint first_span;
    uint spans;
    uint shader;
    // Whether this is the frame's first pass, which paints the background.
    uint first_pass;
};
layout(push_constant) uniform Push { Shading shading; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, ivec2(frame.size)))) return;
    uint64_t key = frame.keys.at[pixelNumber(pixel)];
    if ((key & UNSHADED) == 0) {
        if (shading.first_pass != 0 && (frame.flags & PAINT_BACKGROUND) != 0) storePixel(pixel, backgroundAt(pixel));
        return;
    }

    uint64_t id = key & ID_MASK;
    if (id < (frame.spans + shading.first_span).first_id) return;
    SEARCH(spanIndex, shading.first_span, shading.spans, (frame.spans + spanIndex).first_id, id)
    Span span = frame.spans + spanIndex;
    id -= span.first_id;
    uint index = uint(id / span.ids_per_instance);
    uint triangle = uint(id) - index * span.ids_per_instance;
    Instance instance = loadInstance(span, span.first + index);
    Model model = frame.models + instance.model;
    SEARCH(partIndex, model.first_part, model.parts, (frame.parts + partIndex).first_triangle, triangle)
    Part part = frame.parts + partIndex;
    Material material = materialOf(instance, part);
    if (material.shader != shading.shader) return;

    Triangle t = triangleOf(instance, part, material, triangle - part.first_triangle);
    Fragment f = fragmentAt(t, weightsAt(t, pixel), instance, material);
    Surface s = surfaceAt(f, instance, material, builtInInputsOf(instance, material));
    storePixel(pixel, vec4(lightSurface(s, f, instance, material, pixel), 1.0));

    uint slot = span.first_slot + instance.index;
    frame.keys.at[pixelNumber(pixel)] = (key & ~(UNSHADED | ID_MASK)) + slot + 1;
}
