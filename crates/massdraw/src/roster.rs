//! Rows that ids name, and that can be removed and used again.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::within_limit;
use crate::ids::{NUMBER_BITS, RowId};
use crate::ranges::Ranges;
use crate::{Error, Result};

/// How many marks fit above a number. Zero is none.
const MARKS: u32 = u32::MAX >> NUMBER_BITS;
/// Sets scenes' marks far apart. It shares no factor with [`MARKS`].
const MARKS_BETWEEN_ROSTERS: u32 = 1564;

/// A scene's table of one kind of thing. As a slice it has a default in each vacant row.
pub(crate) struct Roster<I, T> {
    rows: Vec<T>,
    /// Per row, its id, or zero while it is vacant.
    ids: Vec<u32>,
    /// Per row, how often its mark has moved on.
    turns: Vec<u64>,
    used: Ranges,
    first_mark: u32,
    changes: u64,
    id: PhantomData<I>,
}

impl<I: RowId, T: Default> Roster<I, T> {
    /// Starts with the rows that every scene has, whose ids have no mark.
    pub fn new(rows: Vec<T>) -> Self {
        static ROSTERS: AtomicU32 = AtomicU32::new(0);
        let mut used = Ranges::default();
        let ids = used.take(0..rows.len()).collect();
        let first_mark = ROSTERS.fetch_add(1, Ordering::Relaxed) % MARKS * MARKS_BETWEEN_ROSTERS;
        let turns = vec![0; rows.len()];
        Self { rows, ids, turns, used, first_mark, changes: 0, id: PhantomData }
    }

    /// Rises whenever a row is filled or vacated.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// The row that `id` names. A bare number, as a kernel writes it, names whatever is there.
    pub fn row(&self, id: I) -> Result<usize> {
        let (bits, number) = (bytemuck::cast::<I, u32>(id), id.row());
        let present = self.ids.get(number).filter(|&&present| present != 0 || number == 0);
        let named = present.is_some_and(|&present| bits == present || bits as usize == number);
        named.then_some(number).ok_or(Error::UnknownId { what: I::WHAT, number: number as u32 })
    }

    /// The id of a row, or `NONE` if it is vacant.
    pub fn id(&self, row: usize) -> I {
        bytemuck::cast(self.ids[row])
    }

    /// Fails unless `count` more fit side by side.
    pub fn check_room(&self, count: usize) -> Result<()> {
        within_limit(I::HOW_MANY, self.used.find(count).end as u64, 1 << NUMBER_BITS)
    }

    /// Adds rows for which there is [room](Self::check_room). Their ids count up, so that a kernel
    /// can step through them.
    pub fn insert_all(&mut self, values: Vec<T>) -> Vec<I> {
        let rows = self.used.find(values.len());
        self.used.take(rows.clone());
        let len = self.rows.len().max(rows.end);
        self.rows.resize_with(len, T::default);
        self.ids.resize(len, 0);
        self.turns.resize(len, 0);
        let turn = self.turns[rows.clone()].iter().copied().max().unwrap_or(0);
        let mark = 1 + ((u64::from(self.first_mark) + turn) % u64::from(MARKS)) as u32;
        for (row, value) in rows.clone().zip(values) {
            (self.rows[row], self.turns[row]) = (value, turn + 1);
            self.ids[row] = mark << NUMBER_BITS | row as u32;
        }
        self.changes += 1;
        rows.map(|row| self.id(row)).collect()
    }

    /// Adds a row for which there is [room](Self::check_room).
    pub fn insert(&mut self, value: T) -> I {
        self.insert_all(vec![value])[0]
    }

    /// Vacates a row that is filled.
    pub fn remove(&mut self, row: usize) -> T {
        self.used.free(row as u32..row as u32 + 1);
        self.ids[row] = 0;
        self.changes += 1;
        std::mem::take(&mut self.rows[row])
    }
}

impl<I: RowId, T: Default> Default for Roster<I, T> {
    /// Holds only the row of `NONE`.
    fn default() -> Self {
        Self::new(vec![T::default()])
    }
}

impl<I, T> Deref for Roster<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.rows
    }
}

impl<I, T> DerefMut for Roster<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.rows
    }
}
