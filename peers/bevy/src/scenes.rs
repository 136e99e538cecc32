//! The scenes of `crates/bench` that Bevy can draw.

use anyhow::{Context, Result};
use bench_shared::landscape::{CITY, CROWD, FOREST};
use bench_shared::model::Model;
use bevy::prelude::{Entity, World};

use crate::settings::Settings;
use crate::{clouds, landscapes, sprites};

pub struct Setup {
    pub count: usize,
    pub settings: Settings,
    /// Those of a landscape.
    pub models: Vec<Model>,
}

/// Fills the world, and returns the camera.
type Build = fn(&mut World, &Setup) -> Result<Entity>;

pub struct Benchmark {
    pub name: &'static str,
    /// Whether every instance follows the wave.
    pub moves: bool,
    pub build: Build,
}

const fn still(name: &'static str, build: Build) -> Benchmark {
    Benchmark { name, moves: false, build }
}

const fn moving(name: &'static str, build: Build) -> Benchmark {
    Benchmark { name, moves: true, build }
}

const SCENES: &[Benchmark] = &[
    still("cloud", clouds::cubes),
    still("cloud-orbit", clouds::orbited_cubes),
    moving("cloud-moving", clouds::cubes),
    moving("cloud-cpu", clouds::cubes),
    still("large", clouds::spheres),
    still("forest", |world, setup| landscapes::build(&FOREST, world, setup)),
    still("city", |world, setup| landscapes::build(&CITY, world, setup)),
    still("crowd", |world, setup| landscapes::build(&CROWD, world, setup)),
    moving("sprites", |world, setup| Ok(sprites::build(world, setup, false))),
    moving("sprites-blended", |world, setup| Ok(sprites::build(world, setup, true))),
];

pub fn named(name: &str) -> Result<&'static Benchmark> {
    SCENES.iter().find(|scene| scene.name == name).with_context(|| {
        let all: Vec<_> = SCENES.iter().map(|scene| scene.name).collect();
        format!("no scene {name}; there are {all:?}")
    })
}
