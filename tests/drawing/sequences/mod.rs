//! Seeded random sequences of calls, against a twin of the scene on the CPU.

mod edits;
mod twin;
mod viewpoint;

use std::ops::Range;

use massdraw::{Commands, Gpu};

use self::edits::{EDITS, Editor, GENTLE_EDITS};
use self::viewpoint::{Shot, Viewpoint};
use crate::common::{self, TestResult};

/// The seeds below this are [anchored](Editor::anchor), which makes them quick.
const ANCHORED: u64 = 150;

struct Sequence {
    editor: Editor,
    viewpoints: [Viewpoint; 3],
    /// How many of [`EDITS`] are made at present.
    kinds: usize,
    /// If no other thread submits, an edit keeps its place among recorded commands.
    alone: bool,
}

impl Sequence {
    fn run(gpu: &Gpu, seed: u64, rounds: usize, alone: bool) -> TestResult {
        let viewpoints = [Viewpoint::new(gpu)?, Viewpoint::new(gpu)?, Viewpoint::new(gpu)?];
        let mut it = Self { editor: Editor::new(gpu, seed)?, viewpoints, kinds: 0, alone };
        if seed < ANCHORED {
            it.editor.anchor()?;
        }
        for round in 0..rounds {
            println!("seed {seed}, round {round}");
            // Calm spells let batches come to rest, and gather clusters.
            it.kinds = if round % 24 < 14 { EDITS.len() } else { GENTLE_EDITS };
            (0..it.editor.random.u8(..12)).try_for_each(|_| it.edit())?;
            match it.editor.random.u8(..8) {
                0 => it.editor.check_instances()?,
                1 => it.draw_on_threads(gpu)?,
                2 => drop(it.record(&mut gpu.commands()?, false)?),
                _ => {
                    let mut commands = gpu.commands()?;
                    let shots = it.record(&mut commands, true)?;
                    commands.submit()?;
                    shots.iter().try_for_each(Shot::check)?;
                }
            }
        }
        it.editor.check_instances()
    }

    fn edit(&mut self) -> TestResult {
        let (name, edit) = EDITS[self.editor.random.usize(..self.kinds)];
        println!("  {name}");
        edit(&mut self.editor)
    }

    /// Records frames and dispatches, with edits between them.
    fn record(&mut self, commands: &mut Commands, will_run: bool) -> TestResult<Vec<Shot>> {
        let mut shots = Vec::new();
        for _ in 0..6 {
            match self.editor.random.usize(..8) {
                number @ ..3 => {
                    println!("  draw view {number}");
                    let (viewpoint, editor) = (&mut self.viewpoints[number], &mut self.editor);
                    viewpoint.wander(&mut editor.random)?;
                    let wanted = viewpoint.expect(&editor.twin);
                    shots.push(viewpoint.shoot(commands, &editor.scene, wanted)?);
                }
                3 | 4 => self.dispatch(commands, will_run)?,
                _ if self.alone => self.edit()?,
                _ => {}
            }
        }
        Ok(shots)
    }

    fn dispatch(&mut self, commands: &mut Commands, will_run: bool) -> TestResult {
        for batch in &mut self.editor.twin.batches {
            if let Some(kernel) = batch.kernel.as_mut().filter(|_| self.editor.random.bool()) {
                println!("  dispatch");
                kernel.dispatch_threads(commands, batch.places.len())?;
                let places = batch.places.iter_mut().filter(|_| will_run);
                places.for_each(|place| place.tile.position.x *= -1.0);
            }
        }
        Ok(())
    }

    /// Each view draws the one scene from a thread of its own.
    fn draw_on_threads(&mut self, gpu: &Gpu) -> TestResult {
        println!("  draw on threads");
        let Editor { scene, twin, .. } = &self.editor;
        let shots = std::thread::scope(|scope| {
            let threads = self.viewpoints.each_mut().map(|viewpoint| {
                let wanted = viewpoint.expect(twin);
                scope.spawn(move || -> massdraw::Result<_> {
                    let mut commands = gpu.commands()?;
                    let shot = viewpoint.shoot(&mut commands, scene, wanted)?;
                    Ok(commands.submit().map(|_| shot)?)
                })
            });
            threads.map(|thread| thread.join().expect("the thread ends"))
        });
        shots.into_iter().try_for_each(|shot| shot?.check())
    }
}

/// Runs a sequence for each seed at once, on one GPU.
fn side_by_side(gpu: &Gpu, seeds: Range<u64>, rounds: usize) {
    std::thread::scope(|scope| {
        for seed in seeds {
            scope.spawn(move || Sequence::run(gpu, seed, rounds, false).expect("no call fails"));
        }
    });
}

#[test]
fn a_random_sequence_matches_the_twin() -> TestResult {
    Sequence::run(&common::gpu(), 1, 48, true)
}

#[test]
fn random_sequences_on_several_threads_match_their_twins() {
    side_by_side(&common::gpu(), 2..4, 14);
}

#[test]
#[ignore = "takes minutes"]
fn many_random_sequences_match_their_twins() -> TestResult {
    let gpu = common::gpu();
    for seed in (100..200).step_by(4) {
        Sequence::run(&gpu, seed, 240, true)?;
        side_by_side(&gpu, seed + 1..seed + 4, 48);
    }
    Ok(())
}
