//! Makes each level of detail from a finer one.

use std::borrow::Cow;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::distance::Reference;
use super::silhouette::Silhouettes;
use super::simplify::{Method, Simplifier};
use super::{Lod, WORTHWHILE, meshes, triangle_count};
use crate::{Model, Part, limits};

/// What the last level aims for: as many as a box has.
const FEWEST_TRIANGLES: usize = 12;
/// A level is made from, and measured against, one with at least this many times its triangles. Its
/// error adds little, and the time for a whole chain stays linear.
const SOURCE_RATIO: usize = 16;
/// How well the coarsest levels turn out is partly chance, and most instances are drawn with them.
const SOURCE_RATIOS: [usize; 4] = [64, SOURCE_RATIO, 4, 2];
/// Up to this size a level is cheap to make, and the methods differ most, so all are tried.
const CONTEST_TRIANGLES: usize = 256;
/// In a contest, a level that keeps less than this share of the silhouettes is handicapped.
const FAIR_COVER: f32 = 0.7;

pub(super) struct Chain<'a> {
    model: &'a Model,
    /// From the full model down.
    levels: Vec<Level<'a>>,
}

/// With what coarser levels need of it, each made once.
struct Level<'a> {
    parts: Cow<'a, [Part]>,
    error: f32,
    simplifier: OnceLock<Simplifier>,
    reference: OnceLock<Option<Reference>>,
    silhouettes: OnceLock<Silhouettes>,
}

impl<'a> Level<'a> {
    fn new(parts: Cow<'a, [Part]>, error: f32) -> Self {
        Self {
            parts,
            error,
            simplifier: OnceLock::new(),
            reference: OnceLock::new(),
            silhouettes: OnceLock::new(),
        }
    }

    fn simplifier(&self, model: &Model) -> &Simplifier {
        self.simplifier.get_or_init(|| Simplifier::new(&self.parts, &model.materials))
    }

    fn reference(&self) -> Option<&Reference> {
        self.reference.get_or_init(|| Reference::new(&meshes(&self.parts), &[])).as_ref()
    }

    /// By how much the error of `parts` is multiplied when it is compared with a rival's.
    fn handicap(&self, parts: &[Part]) -> f32 {
        let silhouettes = self.silhouettes.get_or_init(|| Silhouettes::new(&meshes(&self.parts)));
        (FAIR_COVER / silhouettes.cover(&meshes(parts))).clamp(1.0, 4.0).powi(2)
    }
}

impl<'a> Chain<'a> {
    /// The model must be valid.
    pub(super) fn levels_of(model: &'a Model) -> Vec<Lod> {
        let full = triangle_count(&model.parts);
        let steps = (full / FEWEST_TRIANGLES).max(1).ilog2().min(limits::LODS as u32);
        let ratio = (full as f64 / FEWEST_TRIANGLES as f64).powf(1.0 / f64::from(steps));
        let mut chain = Self { model, levels: vec![Level::new(Cow::from(&model.parts), 0.0)] };
        let aim = |steps_left| (FEWEST_TRIANGLES as f64 * ratio.powi(steps_left)) as usize;
        let aims = Vec::from_iter((0..steps as i32).rev().map(aim));
        let mut ahead = chain.made_ahead(&aims).into_iter();
        for aim in aims {
            let half = triangle_count(&chain.coarsest_with(0).parts) / 2;
            let target = half.min(aim);
            if target < FEWEST_TRIANGLES * 2 / 3 {
                break;
            }
            let fits = |level: &Level| triangle_count(&level.parts) <= half;
            let ready = ahead.next().filter(|it| target == aim && it.as_ref().is_none_or(fits));
            let level =
                ready.unwrap_or_else(|| chain.simplified(target, half.min(most_for(target))));
            chain.levels.extend(level);
        }
        let lod = |level: Level| Lod { error: level.error, parts: level.parts.into_owned() };
        chain.levels.into_iter().skip(1).map(lod).collect()
    }

    /// The first levels take most of the time. They come from the full model however the others turn
    /// out, so they are made side by side.
    fn made_ahead(&self, aims: &[usize]) -> Vec<Option<Level<'a>>> {
        let from_full =
            |&aim: &usize| aim > CONTEST_TRIANGLES && aim * SOURCE_RATIO > most_for(aims[0]);
        let (aims, full) = (&aims[..aims.partition_point(from_full)], &self.levels[0]);
        if aims.len() < 2 {
            return Vec::new();
        }
        // Made first, since a worker that is making one may take up a job that waits for it.
        rayon::join(|| full.simplifier(self.model), || full.reference());
        aims.par_iter().map(|&aim| self.simplified(aim, most_for(aim))).collect()
    }

    fn coarsest_with(&self, triangles: usize) -> &Level<'a> {
        let level = self.levels.iter().rfind(|level| triangle_count(&level.parts) >= triangles);
        level.unwrap_or(&self.levels[0])
    }

    /// Up to this many triangles, trying several sources adds little to the whole chain's time.
    fn varied_below(&self) -> usize {
        (triangle_count(&self.model.parts) / 32).min(CONTEST_TRIANGLES)
    }

    /// The best level of about `target` triangles, and at `most` so many.
    fn simplified(&self, target: usize, most: usize) -> Option<Level<'a>> {
        let ratios =
            if target <= self.varied_below() { &SOURCE_RATIOS[..] } else { &[SOURCE_RATIO] };
        let mut sources =
            Vec::from_iter(ratios.iter().map(|ratio| self.coarsest_with(target * ratio)));
        sources.dedup_by(|a, b| std::ptr::eq(*a, *b));
        let methods = [Method::KeepSeams, Method::CrossSeams, Method::Sloppy];
        let finer = self.coarsest_with(target.max(CONTEST_TRIANGLES) * SOURCE_RATIO);
        let (mut best, mut best_score) = (None::<Level>, f32::INFINITY);
        for (source, method) in
            sources.into_iter().flat_map(|it| methods.map(|method| (it, method)))
        {
            if best.is_some() && target > CONTEST_TRIANGLES {
                break;
            }
            let simplify = || source.simplifier(self.model).run(&source.parts, method, target);
            let prepare = || finer.reference();
            let (simplified, reference) = if target > CONTEST_TRIANGLES {
                rayon::join(simplify, prepare)
            } else {
                (simplify(), prepare())
            };
            let ((parts, estimate), reference) = simplified.zip(reference)?;
            let to_beat = best_score / WORTHWHILE;
            let shading = (source.error + estimate).min(shading_limit(&parts));
            let is_repeat = best.as_ref().is_some_and(|best| meshes(&best.parts) == meshes(&parts));
            if !(1..=most).contains(&triangle_count(&parts)) || shading >= to_beat || is_repeat {
                continue;
            }
            let handicap = if target > CONTEST_TRIANGLES { 1.0 } else { finer.handicap(&parts) };
            let to_beat = to_beat / handicap;
            if shading >= to_beat {
                continue;
            }
            // A change of shape that is less than that of shading need not be measured.
            let wanted = shading - finer.error..to_beat - finer.error;
            let mut distance = reference.distance(&meshes(&parts), wanted.clone());
            if distance < wanted.end {
                distance = self.model.distance_in_motion(&finer.parts, &parts, distance);
            }
            if distance < wanted.end {
                best = Some(Level::new(parts.into(), finer.error + distance));
                best_score = (finer.error + distance) * handicap;
            }
        }
        best
    }
}

/// The most triangles that a level which aims for `target` may have.
fn most_for(target: usize) -> usize {
    target * 5 / 3
}

/// The most that a change of shading adds to an error. At this size of pixel a triangle covers about
/// two, which is too few to show how it is shaded within.
fn shading_limit(parts: &[Part]) -> f32 {
    let area: f64 = parts.iter().map(|part| part.mesh.area()).sum();
    (area / triangle_count(parts) as f64 / 2.0).sqrt() as f32
}
