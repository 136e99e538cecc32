//! The sizes that suit a device. A tile is `THREADS` times some items, always a multiple of 4.

use massdraw_device::{Adapter, AdapterKind};

/// The threads in a group, as in `group.glsl`.
pub(super) const THREADS: u32 = 256;

/// The shared memory that the sort may spend on its subgroups' digit counters.
const COUNTER_WORDS: u32 = 4096;
/// From this many elements on, a sort fills a large device several times over.
const LONG_SORT: u32 = 1 << 22;

#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// For reduce, histogram and gather.
    pub stream_items: u32,
    pub looping_groups: u32,
    /// Large tiles keep the look-back ahead of memory.
    pub scan_items: u32,
    /// At most 32, the bits in a word of marks.
    pub compact_items: u32,
    short_sort_items: u32,
    /// At 24, sorting keys on an H100 takes half as long again.
    long_sort_items: u32,
    /// Up to this many tiles, a sort's pass takes two dispatches instead of three.
    pub few_tiles: u32,
    pub digit_bits: u32,
    pub most_subgroups: u32,
    pub ballot_words: u32,
}

impl Tuning {
    pub fn of(adapter: &Adapter) -> Self {
        let [narrowest, widest] = adapter.limits.subgroup_sizes;
        let most_subgroups = THREADS / narrowest;
        let hardware = Self {
            stream_items: 16,
            looping_groups: 1024,
            scan_items: 32,
            compact_items: 32,
            short_sort_items: 16,
            long_sort_items: 20,
            few_tiles: 64,
            // Narrow subgroups are many, so each gets fewer counters.
            digit_bits: (COUNTER_WORDS / most_subgroups).ilog2().min(THREADS.ilog2()),
            most_subgroups,
            ballot_words: widest.div_ceil(32),
        };
        match adapter.kind {
            // Software drivers pay for each group, and compile unrolled loops slowly.
            AdapterKind::Cpu => Self {
                stream_items: 8,
                looping_groups: 32,
                scan_items: 8,
                compact_items: 8,
                short_sort_items: 8,
                long_sort_items: 12,
                ..hardware
            },
            // Narrow subgroups come with few registers.
            _ if narrowest < 32 => Self { long_sort_items: hardware.short_sort_items, ..hardware },
            _ => hardware,
        }
    }

    /// Larger tiles write longer runs of each digit, but take longer when there are few of them.
    pub fn sort_items(&self, capacity: u32) -> u32 {
        if capacity < LONG_SORT { self.short_sort_items } else { self.long_sort_items }
    }
}
