//! Makes each level of detail from a finer one.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::distance::Reference;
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
}

impl<'a> Level<'a> {
    fn new(parts: Cow<'a, [Part]>, error: f32) -> Self {
        Self { parts, error, simplifier: OnceLock::new(), reference: OnceLock::new() }
    }
}

impl<'a> Chain<'a> {
    /// The model must be valid.
    pub(super) fn levels_of(model: &'a Model) -> Vec<Lod> {
        let full = triangle_count(&model.parts);
        let steps = (full / FEWEST_TRIANGLES).max(1).ilog2().min(limits::LODS as u32);
        let ratio = (full as f64 / FEWEST_TRIANGLES as f64).powf(1.0 / f64::from(steps));
        let mut chain = Self { model, levels: vec![Level::new(Cow::from(&model.parts), 0.0)] };
        for steps_left in (0..steps as i32).rev() {
            let half = triangle_count(&chain.coarsest_with(0).parts) / 2;
            let target = half.min((FEWEST_TRIANGLES as f64 * ratio.powi(steps_left)) as usize);
            if target < FEWEST_TRIANGLES * 2 / 3 {
                break;
            }
            let level = chain.simplified(target, half.min(target * 5 / 3));
            chain.levels.extend(level);
        }
        let lod = |level: Level| Lod { error: level.error, parts: level.parts.into_owned() };
        chain.levels.into_iter().skip(1).map(lod).collect()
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
        let mut best: Option<Level> = None;
        for (source, method) in
            sources.into_iter().flat_map(|it| methods.map(|method| (it, method)))
        {
            if best.is_some() && target > CONTEST_TRIANGLES {
                break;
            }
            let new = || Simplifier::new(&source.parts, &self.model.materials);
            let simplify = || source.simplifier.get_or_init(new).run(&source.parts, method, target);
            let new = || Reference::new(&meshes(&finer.parts), &[]);
            let prepare = || finer.reference.get_or_init(new).as_ref();
            let (simplified, reference) = if target > CONTEST_TRIANGLES {
                rayon::join(simplify, prepare)
            } else {
                (simplify(), prepare())
            };
            let ((parts, estimate), reference) = simplified.zip(reference)?;
            let to_beat = best.as_ref().map_or(f32::INFINITY, |best| best.error / WORTHWHILE);
            let shading = (source.error + estimate).min(shading_limit(&parts));
            let is_repeat = best.as_ref().is_some_and(|best| meshes(&best.parts) == meshes(&parts));
            if !(1..=most).contains(&triangle_count(&parts)) || shading >= to_beat || is_repeat {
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
            }
        }
        best
    }
}

/// The most that a change of shading adds to an error. At this size of pixel a triangle covers about
/// two, which is too few to show how it is shaded within.
fn shading_limit(parts: &[Part]) -> f32 {
    let area: f64 = parts.iter().map(|part| part.mesh.area()).sum();
    (area / triangle_count(parts) as f64 / 2.0).sqrt() as f32
}
