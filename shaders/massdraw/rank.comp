#version 460
// Puts layered instances in their 2D order, between stable sorts from the last criterion to the
// first. A thread per place in the order.
#include "lib/dispatch.glsl"
#include "lib/instance.glsl"

layout(local_size_x = 256) in;

const uint BY_CREATION = 0, BY_KEY = 1, BY_LAYER = 2, FINISH = 3;

layout(push_constant, scalar) uniform Push {
    MutableWords keys;
    MutableWords order;
    MutableWords ranks;
    uint batches;
    uint step;
};

void main() {
    uint place = THREAD_NUMBER;
    if (place >= frame.layered_count) return;
    if (step == BY_CREATION) order.at[place] = place;
    uint number = order.at[place];
    if (step == FINISH) {
        ranks.at[number] = place;
        return;
    }
    // Other batches share their number with the next layered one, which the search prefers.
    SEARCH(batch, 0, batches, (frame.spans + batch).first_layered, number)
    Span span = frame.spans + batch;
    Instance instance = locateInstance(span, number - span.first_layered);

    uint key = 0;
    if (step == BY_CREATION) {
        key = span.first_created + instance.index;
        if (has(instance, STATES)) key += span.states.at[instance.index] & ~HIDDEN;
    } else if (step == BY_LAYER) {
        int layer = has(instance, LAYER) ? int(readUint(instance, LAYER)) : 0;
        key = uint(clamp(layer, -32768, 32767) + 32768);
    } else if (has(instance, LAYERED_BY_Y)) {
        vec3 position;
        mat4x3 shape;
        readPlacement(instance, position, shape);
        key = sortable(-(position.y + originOffset(span).y));
    } else {
        key = sortable(has(instance, SORT_KEY) ? readFloats(instance, SORT_KEY, 1).x : 0.0);
    }
    keys.at[place] = key;
}
