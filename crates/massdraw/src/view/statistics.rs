//! What a frame did, counted on the GPU by `shaders/massdraw/lib/statistics.glsl`.

use std::time::Duration;

use crate::tables::LEVELS;

const COUNTERS: usize = 32;
const COPIES: usize = 64;
const BY_LOD: usize = 16;
/// The length of the buffer that shaders count in.
pub(super) const LEN: usize = COUNTERS * COPIES;

/// What one frame of a view drew, and what it skipped. With several samples, the counts of
/// instances are those of the last.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The places in the scene's batches, hidden and removed ones included.
    pub instances: u64,
    /// The instances that were drawn, after all culling.
    pub visible: u64,
    /// The instances in clusters that were out of view or too far, and so never looked at.
    pub culled_in_clusters_outside: u64,
    /// The instances in clusters that were hidden, and so never looked at.
    pub culled_in_clusters_occluded: u64,
    /// The instances that were out of view, of no size, or not finite.
    pub culled_outside: u64,
    /// The instances beyond their model's draw distance.
    pub culled_by_distance: u64,
    /// The instances that lay between the centres of pixels.
    pub culled_too_small: u64,
    /// The instances that others hid.
    pub culled_occluded: u64,
    /// The visible instances that indirect draws drew.
    pub by_hardware: u64,
    /// The visible instances that the compute rasteriser drew.
    pub by_compute: u64,
    /// The visible instances at each level of detail, finest first.
    pub by_lod: [u64; LEVELS],
    /// The mesh parts of the visible instances.
    pub submeshes: u64,
    /// The meshlets of large, dense instances that were drawn.
    pub meshlets: u64,
    /// Those that were out of view, turned away or hidden.
    pub culled_meshlets: u64,
    /// The triangles of the visible instances, less those of culled meshlets.
    pub triangles: u64,
    /// Their vertices.
    pub vertices: u64,
    /// The instances that were drawn into shadow maps, once for each map.
    pub shadow_casters: u64,
    /// The visible instances that a clip poses.
    pub skinned: u64,
    /// Those of them whose speed is not zero.
    pub playing: u64,
    /// The `vkCmdDraw*` calls that were recorded.
    pub draw_calls: u32,
    /// The graphics pipelines that were bound.
    pub pipeline_binds: u32,
    /// The dispatches that were recorded, apart from those of sorts and scans.
    pub dispatches: u32,
    /// The size that was drawn at, in pixels.
    pub target_size: [u32; 2],
    /// The GPU memory of the view's targets and lists, in bytes.
    pub target_bytes: u64,
    /// The bytes that the scene sent to the GPU since the view's frame before.
    pub bytes_uploaded: u64,
    /// The CPU time that recording the frame took.
    pub record_time: Duration,
}

impl Statistics {
    /// The draw calls that batching saved: one per visible submesh, less those recorded.
    pub fn draws_saved(&self) -> u64 {
        self.submeshes.saturating_sub(self.draw_calls.into())
    }

    /// Adds what shaders counted.
    pub(super) fn with(self, counters: &[u64]) -> Self {
        let (picture, shadows) = counters.split_at(LEN);
        let sum_of = |counters: &[u64], counter| -> u64 {
            counters.iter().skip(counter).step_by(COUNTERS).sum()
        };
        let sum = |counter| sum_of(picture, counter);
        Self {
            visible: sum(0),
            culled_outside: sum(1),
            culled_too_small: sum(2),
            culled_occluded: sum(3),
            culled_by_distance: sum(4),
            culled_in_clusters_outside: sum(5),
            culled_in_clusters_occluded: sum(6),
            by_hardware: sum(7),
            by_compute: sum(8),
            submeshes: sum(9),
            triangles: sum(10),
            vertices: sum(11),
            meshlets: sum(12),
            culled_meshlets: sum(13) - sum(12),
            skinned: sum(14),
            playing: sum(15),
            shadow_casters: sum_of(shadows, 0),
            by_lod: std::array::from_fn(|level| sum(BY_LOD + level)),
            ..self
        }
    }
}
