//! Cuts the batches that go through the visibility buffer into chunks, each drawn and shaded in
//! turn, and those into slices, each culled and drawn in turn. Nearly every scene is one of each:
//! more chunks come where ids would run out, and more slices where list memory would.

use std::ops::Range;

use crate::Gpu;
use crate::tables::{CLUSTER, Span};

/// The key has 35 bits of id. The margin keeps the compute rasteriser's dispatch within 2^28 groups.
const IDS: u64 = (1 << 35) - (1 << 30);
/// An item and an entry, which are in a buffer each.
const LIST_BYTES: u64 = 16;
/// Reads that are scattered over much more than this miss the GPU's cache of pages.
const SHADED_BYTES: u64 = 2 << 30;

/// Consecutive spans whose ids fit the key.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Chunk {
    pub slices: Vec<Slice>,
    /// The spans of each pass of shading, and the bytes of their instances.
    pub shaded: Vec<(Range<u32>, u64)>,
    ids: u64,
}

/// Consecutive spans whose worst case fits the lists.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Slice {
    pub spans: Range<u32>,
    pub clusters: u32,
    pub instances: u32,
    pub entries: u32,
}

pub(super) struct Chunker {
    pub chunks: Vec<Chunk>,
    /// The clusters of all spans so far.
    pub clusters: u32,
    most_entries: u64,
}

impl Chunker {
    pub fn new(gpu: &Gpu) -> Self {
        let budget = (gpu.adapter().memory / 8).min(2 * gpu.limits().max_allocation);
        Self { chunks: Vec::new(), clusters: 0, most_entries: (budget / LIST_BYTES).min(1 << 29) }
    }

    /// Adds to `spans` the parts of `whole`, each of whose instances can make `parts` entries.
    pub fn add(&mut self, spans: &mut Vec<Span>, whole: Span, parts: u32) {
        let (ids, parts) = (u64::from(whole.ids_per_instance), u64::from(parts));
        let mut first = 0;
        while first < whole.batch_len {
            let (next, left) = (spans.len() as u32, u64::from(whole.batch_len - first));
            if self.chunks.last().is_none_or(|chunk| IDS - chunk.ids < ids) {
                self.chunks.push(Chunk::default());
            }
            let chunk = self.chunks.last_mut().expect("pushed above");
            let room =
                |slice: &Slice| self.most_entries.saturating_sub(slice.entries.into()) / parts;
            // Clusters ignore the order of instances, so each part of a batch visits all of them.
            // It is better not cut.
            if chunk.slices.last().is_none_or(|slice| room(slice) < left) {
                chunk.slices.push(Slice { spans: next..next, ..Slice::default() });
            }
            let slice = chunk.slices.last_mut().expect("pushed above");
            let len = room(slice).min((IDS - chunk.ids) / ids).clamp(1, left) as u32;
            spans.push(Span {
                first,
                len,
                first_id: chunk.ids,
                first_cluster: self.clusters,
                ..whole
            });
            let clusters =
                if whole.clustered == 0 { len } else { whole.batch_len }.div_ceil(CLUSTER);
            self.clusters += clusters;
            slice.clusters += clusters;
            slice.spans.end += 1;
            slice.instances += len;
            slice.entries += len * parts as u32;
            let bytes = u64::from(len) * 4 * u64::from(whole.stride);
            match chunk.shaded.last_mut() {
                Some((spans, all)) if *all + bytes <= SHADED_BYTES => {
                    (spans.end, *all) = (next + 1, *all + bytes)
                }
                _ => chunk.shaded.push((next..next + 1, bytes)),
            }
            chunk.ids += u64::from(len) * ids;
            first += len;
        }
    }
}
