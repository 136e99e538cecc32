// A prefix sum over tiles within one dispatch: Merrill and Garland's decoupled look-back.
//
// Each tile publishes its own total, adds up earlier tiles' totals until it meets one that has
// published a running sum, and then publishes its own running sum. Vulkan does not promise that an
// earlier group ever advances, so a group that has waited too long sums that group's input itself.
#include "../common/control.glsl"

// For tests: three tiles in four never publish.
layout(constant_id = 3) const bool STALL = false;

// The fruitless polls that a group makes in all. Mesa ends a shader's loops after 65,535 turns.
const uint PATIENCE = 512;

// A state is two words, each a tag above 16 bits of the sum. It counts only where both tags agree,
// so it needs neither 64-bit atomics nor any ordering.
const uint MISSING = 0, OWN_TOTAL = 1, RUNNING_SUM = 2;

// The includer's: this thread's part of a tile's total, read afresh from the input.
uint share_of_total(uint tile);

shared uint shared_tile, shared_end, shared_sum;

bool is_only_group() {
    return gl_NumWorkGroups.x == 1;
}

// An empty input has one tile too. All tiles before the last are whole.
uint last_tile(uint count) {
    return (max(count, 1) - 1) / TILE;
}

// Tiles go out in the order in which groups start, so a look-back passes only running groups.
uint take_tile(Control control) {
    if (is_only_group()) return 0;
    if (THREAD == 0) shared_tile = atomicAdd(control.next_tile, 1);
    barrier();
    return shared_tile;
}

void publish(Control control, uint tile, uint tag, uint sum) {
    if (THREAD != 0 || (STALL && tile % 4 != 1)) return;
    [[unroll]] for (uint part = 0; part < 2; part++) {
        uint word = tag << 16 | (sum >> 16 * part & 0xffff);
        atomicStore(control.states[2 * tile + part], word, gl_ScopeDevice, 0, 0);
    }
}

uint read_state(Control control, uint tile, out uint sum) {
    uint low = atomicLoad(control.states[2 * tile], gl_ScopeDevice, 0, 0);
    uint high = atomicLoad(control.states[2 * tile + 1], gl_ScopeDevice, 0, 0);
    sum = high << 16 | (low & 0xffff);
    return low >> 16 == high >> 16 ? low >> 16 : MISSING;
}

uint first_lane_where(bool condition) {
    return subgroupMin(condition ? LANE : gl_SubgroupSize);
}

// One subgroup adds tiles below `end` to `sum`, a lane each. It leaves `end` at 0, or just above a
// tile that it has given up on.
void gather_published(Control control, inout uint end, inout uint sum, inout uint polls) {
    while (end > 0) {
        uint value = 0, tag = RUNNING_SUM;
        if (LANE < end) tag = read_state(control, end - 1 - LANE, value);
        uint missing = first_lane_where(tag == MISSING);
        uint last = first_lane_where(tag == RUNNING_SUM);
        sum = add(sum, subgroup_sum(LANE < missing && LANE <= last ? value : 0));
        end = last < missing ? 0 : end - missing;
        if (missing == 0 && ++polls > PATIENCE) break;
    }
}

// The sum of all tiles before `tile`, whose own total is `total`.
uint look_back(Control control, uint tile, uint total) {
    if (is_only_group()) return 0;
    publish(control, tile, OWN_TOTAL, total);
    uint end = tile, sum = 0, polls = 0;
    while (end > 0) {
        if (gl_SubgroupID == 0) {
            gather_published(control, end, sum, polls);
            if (LANE == 0) {
                shared_end = end;
                shared_sum = sum;
            }
        }
        barrier();
        end = shared_end;
        sum = shared_sum;
        if (end > 0) sum = add(sum, sum_threads(share_of_total(--end)).total);
    }
    publish(control, tile, RUNNING_SUM, add(sum, total));
    return sum;
}
