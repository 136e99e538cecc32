//! All that can be timed.

use std::time::Instant;

use massdraw::{Gpu, Scene, Storage};

use crate::scenes::Script;
use crate::{Result, features, primitives, scenes, transfers};

pub const MILLION: usize = 1_000_000;

/// Does the work once, to the end, and returns the moment at which it was submitted.
pub type Round = Box<dyn FnMut() -> Result<Instant>>;

#[derive(Clone, Copy)]
pub enum Work {
    /// A scene that is drawn with two frames in flight.
    Frames(fn(&mut Scene, Storage, usize) -> Result<Script>),
    /// Calls that are timed from the first to the result.
    Rounds(fn(&Gpu, usize) -> Result<Round>),
    /// Commands that are timed on the GPU.
    Primitive(primitives::Primitive),
}

pub struct Benchmark {
    pub name: &'static str,
    /// The sizes at which it is timed unless others are asked for.
    pub counts: &'static [usize],
    pub work: Work,
}

pub const SUITES: &[(&str, &[Benchmark])] = &[
    ("drawing", scenes::ALL),
    ("transfers", transfers::ALL),
    ("primitives", primitives::ALL),
    ("features", features::ALL),
];

pub fn named(name: &str) -> Result<&'static Benchmark> {
    let all = || SUITES.iter().flat_map(|(_, benchmarks)| *benchmarks);
    all().find(|it| it.name == name).ok_or_else(|| {
        let names: Vec<_> = SUITES.iter().map(|it| it.0).chain(all().map(|it| it.name)).collect();
        format!("no suite or scene {name}; there are {}", names.join(", ")).into()
    })
}
