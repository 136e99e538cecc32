//! Which places of an array are in use.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Hands out ranges of an array that can grow, and takes them back.
#[derive(Default)]
pub(crate) struct Ranges {
    end: u32,
    /// From the start of each gap to its end. No gap touches another, or the end.
    gaps: BTreeMap<u32, u32>,
    /// The length and the start of each gap.
    by_length: BTreeSet<(u32, u32)>,
}

impl Ranges {
    /// Where the last range in use ends.
    pub fn end(&self) -> u32 {
        self.end
    }

    /// Where `len` places fit: in the tightest gap, or else at the end.
    pub fn find(&self, len: usize) -> Range<usize> {
        let gap = u32::try_from(len).ok().and_then(|len| self.by_length.range((len, 0)..).next());
        let start = gap.map_or(self.end, |&(_, start)| start) as usize;
        start..start + len
    }

    /// Takes what [`find`](Self::find) has just given, which is within 32 bits.
    pub fn take(&mut self, found: Range<usize>) -> Range<u32> {
        let found = found.start as u32..found.end as u32;
        match self.close_gap(found.start) {
            Some(gap) => self.open_gap(found.end..gap.end),
            None => self.end = found.end,
        }
        found
    }

    pub fn free(&mut self, mut range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        let before = self.gaps.range(..range.start).next_back();
        if let Some((&start, _)) = before.filter(|&(_, &end)| end == range.start) {
            self.close_gap(start);
            range.start = start;
        }
        range.end = self.close_gap(range.end).map_or(range.end, |after| after.end);
        if range.end == self.end {
            self.end = range.start;
        } else {
            self.open_gap(range);
        }
    }

    fn open_gap(&mut self, gap: Range<u32>) {
        if !gap.is_empty() {
            self.gaps.insert(gap.start, gap.end);
            self.by_length.insert((gap.end - gap.start, gap.start));
        }
    }

    fn close_gap(&mut self, start: u32) -> Option<Range<u32>> {
        let end = self.gaps.remove(&start)?;
        self.by_length.remove(&(end - start, start));
        Some(start..end)
    }
}
