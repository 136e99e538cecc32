//! Cuts the batches that go through the visibility buffer into chunks, each drawn and shaded in
//! turn. Nearly every scene is one chunk; more come only where ids or list memory would run out.

use std::ops::Range;

use crate::Gpu;
use crate::tables::{CLUSTER, Span};

/// The key has 35 bits of id. The margin keeps the compute rasteriser's dispatch within 2^28 groups.
const IDS: u64 = (1 << 35) - (1 << 30);
/// An item and an entry.
const LIST_BYTES: u64 = 16;

/// Consecutive spans whose worst case fits the ids and the lists.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Chunk {
    pub spans: Range<u32>,
    pub clusters: u32,
    pub instances: u32,
    pub entries: u32,
    ids: u64,
}

pub(super) struct Chunker {
    pub chunks: Vec<Chunk>,
    /// The clusters of all spans so far.
    pub clusters: u32,
    most_entries: u64,
}

impl Chunker {
    pub fn new(gpu: &Gpu) -> Self {
        let budget = (gpu.adapter().memory / 8).min(gpu.limits().max_allocation);
        Self { chunks: Vec::new(), clusters: 0, most_entries: (budget / LIST_BYTES).min(1 << 29) }
    }

    /// Adds to `spans` the parts of `whole`, each of whose instances can make `parts` entries.
    pub fn add(&mut self, spans: &mut Vec<Span>, whole: Span, parts: u32) {
        let (ids, parts) = (u64::from(whole.ids_per_instance), u64::from(parts));
        let mut first = 0;
        while first < whole.batch_len {
            let room = |chunk: &Chunk| {
                ((IDS - chunk.ids) / ids)
                    .min(self.most_entries.saturating_sub(chunk.entries.into()) / parts)
            };
            if self.chunks.last().is_none_or(|chunk| room(chunk) == 0) {
                self.chunks.push(Chunk {
                    spans: spans.len() as u32..spans.len() as u32,
                    ..Chunk::default()
                });
            }
            let chunk = self.chunks.last_mut().expect("pushed above");
            let len = room(chunk).clamp(1, (whole.batch_len - first).into()) as u32;
            spans.push(Span {
                first,
                len,
                first_id: chunk.ids,
                first_cluster: self.clusters,
                ..whole
            });
            // Clusters ignore the order of instances, so each part of a batch visits all of them.
            let clusters =
                if whole.clustered == 0 { len } else { whole.batch_len }.div_ceil(CLUSTER);
            self.clusters += clusters;
            chunk.clusters += clusters;
            chunk.spans.end += 1;
            chunk.instances += len;
            chunk.entries += len * parts as u32;
            chunk.ids += u64::from(len) * ids;
            first += len;
        }
    }
}
