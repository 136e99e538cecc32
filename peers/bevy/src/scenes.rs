//! The scenes of `crates/bench` that Bevy can draw, and the settings to try on each.

use anyhow::{Context, Result};
use bevy::prelude::*;

use crate::settings::Setting::{self, *};
use crate::settings::Settings;
use crate::{solids, sprites};

pub struct Benchmark {
    pub name: &'static str,
    pub counts: &'static [usize],
    pub moves: bool,
    /// Fills the world, and returns the camera.
    pub build: fn(&mut World, &Settings, usize) -> Entity,
    /// The likeliest to win comes first.
    pub candidates: &'static [&'static [Setting]],
}

const MILLION: usize = 1_000_000;

const FOR_MOVING_CUBES: &[&[Setting]] = &[
    &[GpuCulling, Lambert, AllCores, KeepMemory],
    &[GpuCulling, Lambert],
    &[GpuCulling, Lambert, Occlusion],
    &[Lambert, Direct],
    &[],
];

pub const SCENES: &[Benchmark] = &[
    Benchmark {
        name: "cloud",
        counts: &[1 << 14, 1 << 20],
        moves: false,
        build: solids::cubes,
        candidates: &[
            &[GpuCulling, Lambert, Occlusion],
            &[GpuCulling, Lambert],
            &[GpuCulling, Occlusion],
            &[],
        ],
    },
    Benchmark {
        name: "cloud-moving",
        counts: &[1 << 14, 1 << 20],
        moves: true,
        build: solids::cubes,
        candidates: FOR_MOVING_CUBES,
    },
    Benchmark {
        name: "cloud-cpu",
        counts: &[MILLION],
        moves: true,
        build: solids::cubes,
        candidates: FOR_MOVING_CUBES,
    },
    Benchmark {
        name: "large",
        counts: &[1000],
        moves: false,
        build: solids::spheres,
        candidates: &[
            &[Lambert, Levels, Direct],
            &[Lambert, Levels],
            &[Lambert, Levels, Occlusion],
            &[GpuCulling, Lambert, Occlusion],
            &[Lambert, Prepass],
            &[Lambert, Direct],
            &[],
        ],
    },
    Benchmark {
        name: "sprites",
        counts: &[MILLION],
        moves: true,
        build: sprites::cut_out,
        candidates: &[
            &[Tagged, AllCores, KeepMemory],
            &[SpriteMesh, KeepMemory],
            &[Quads, GpuCulling, KeepMemory],
        ],
    },
    Benchmark {
        name: "sprites-blended",
        counts: &[MILLION],
        moves: true,
        build: sprites::blended,
        candidates: &[&[Tagged, AllCores, KeepMemory], &[KeepMemory]],
    },
];

pub fn named(name: &str) -> Result<&'static Benchmark> {
    SCENES.iter().find(|scene| scene.name == name).with_context(|| {
        let all: Vec<_> = SCENES.iter().map(|scene| scene.name).collect();
        format!("no scene {name}; there are {all:?}")
    })
}
