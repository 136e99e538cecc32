#version 460
// Lists the clusters that are worth culling instance by instance. A thread per cluster.
#include "lib/culling.glsl"
#include "lib/lists.glsl"

layout(local_size_x = 64) in;

// The statistic that says why none of the cluster shows, or VISIBLE.
uint verdictOf(Span span, uint cluster, bool testOcclusion) {
    Box box = span.boxes + cluster;
    vec3 center = 0.5 * (box.low + box.high) + originOffset(span), halfSize = 0.5 * (box.high - box.low);
    if (!(halfSize.x >= 0.0)) return CLUSTER_OUTSIDE;
    if (length(max(abs(center - frame.eye) - halfSize, 0.0)) * 0.999 > box.draw_distance) return CLUSTER_OUTSIDE;
    mat3 axes = mat3(halfSize.x, 0.0, 0.0, 0.0, halfSize.y, 0.0, 0.0, 0.0, halfSize.z);
    Footprint f = footprintOf(center, axes, 1e-6 * (sumAbs(box.low) + sumAbs(box.high)), 0);
    if (f.verdict != VISIBLE) return CLUSTER_OUTSIDE;
    return testOcclusion && isOccluded(f) ? CLUSTER_OCCLUDED : VISIBLE;
}

void main() {
    uint thread = THREAD_NUMBER;
    if (thread >= lists.cluster_count) return;
    uint number = (frame.spans + lists.first_span).first_cluster + thread;
    SEARCH(spanIndex, lists.first_span, lists.spans, (frame.spans + spanIndex).first_cluster, number)
    Span span = frame.spans + spanIndex;
    if ((span.layers & frame.layers) == 0 || (span.passes & frame.pass) == 0) return;
    uint cluster = number - span.first_cluster;

    bool early = true, isLast = lists.phase == lists.last_phase, judges = isLast && lists.phase > 0;
    if (uint64_t(span.boxes) != 0 && (frame.flags & CULL) != 0) {
        early = lists.last_phase == 0 || frame.clusters_seen.at[number] != 0;
        if (!early && !isLast) return;
        uint verdict = verdictOf(span, cluster, judges);
        if (judges) frame.clusters_seen.at[number] = uint(verdict == VISIBLE);
        // What the early phase drew of a cluster is counted, so its other instances must be too.
        if (verdict == CLUSTER_OUTSIDE || (verdict == CLUSTER_OCCLUDED && !early)) {
            uint members = min(CLUSTER, span.batch_len - cluster * CLUSTER);
            if (isLast && span.first == 0) {
                if (verdict == CLUSTER_OUTSIDE) countMany(CLUSTER_OUTSIDE, members);
                else countMany(CLUSTER_OCCLUDED, members);
            }
            return;
        }
    }
    if (early && lists.phase == 2) return;
    MutableWords tally = MutableWords(lists.tallies + TALLY_CLUSTERS);
    uint place = increment(tally, 3);
    lists.clusters.at[place] = uvec2(spanIndex, cluster | (early ? EARLY : 0));
    uint groups = subgroupMax(place) + 1;
    if (subgroupElect()) growDispatch(tally, groups, 1);
}
