//! Levels of detail.

mod distance;
mod nearest;
mod simplify;
mod whole;

use self::simplify::{Method, Simplifier};
use crate::{Animation, Mesh, Model, Part, limits};

/// What the last level aims for: as many as a box has.
const FEWEST_TRIANGLES: usize = 12;
/// A level is made from, and measured against, one with at least this many times its triangles. Its
/// error adds little, and the time for a whole chain stays linear.
const SOURCE_RATIO: usize = 16;
/// Up to this size a level is cheap to make, and the methods differ most, so all are tried.
const CONTEST_TRIANGLES: usize = 256;
/// By how much a rougher method must lower the error to be chosen, and a finer level to be kept.
const WORTHWHILE: f32 = 1.15;
/// Frames of an animated model in which errors are measured, spread over all its clips.
const MEASURED_POSES: usize = 12;

/// A coarser version of a model.
#[derive(Clone, Debug, Default)]
pub struct Lod {
    /// In model units. No point of this level is further than this from the full model, nor the
    /// other way round, so no silhouette moves by more.
    pub error: f32,
    /// They index the model's materials. A part of the full model may be missing.
    pub parts: Vec<Part>,
}

impl Lod {
    /// A level whose error is measured against the `full` model: at most a tenth above the true
    /// distance, and at least about 1/10,000 of the model's size.
    ///
    /// The error is infinite if a mesh fails [`Mesh::validate`], or only one side has triangles.
    pub fn measured(full: &[Part], parts: Vec<Part>) -> Lod {
        let is_valid = meshes(full).chain(meshes(&parts)).all(|mesh| mesh.validate().is_ok());
        let error =
            if is_valid { distance::between(meshes(full), meshes(&parts)) } else { f32::INFINITY };
        Lod { error, parts }
    }
}

impl Model {
    /// Fills [`Self::lods`] with levels that each have at most half the triangles of the last, down
    /// to about a dozen. Errors are measured, and raised where shading changes more than shape.
    /// Those of an animated model are measured in a dozen poses, and others may stray a little more.
    ///
    /// Does nothing if there are levels already, or under 24 triangles, or if the model fails
    /// [`Self::validate`].
    pub fn generate_lods(&mut self) {
        let full = triangle_count(&self.parts);
        let steps = (full / FEWEST_TRIANGLES).max(1).ilog2().min(limits::LODS as u32);
        if steps == 0 || !self.lods.is_empty() || self.validate().is_err() {
            return;
        }
        let ratio = (full as f64 / FEWEST_TRIANGLES as f64).powf(1.0 / f64::from(steps));
        let mut lods: Vec<Lod> = Vec::new();
        for steps_left in (0..steps as i32).rev() {
            let half = lods.last().map_or(full, |last| triangle_count(&last.parts)) / 2;
            let target = half.min((FEWEST_TRIANGLES as f64 * ratio.powi(steps_left)) as usize);
            if target < FEWEST_TRIANGLES * 2 / 3 {
                break;
            }
            let lod = self.simplified(&lods, target, half.min(target * 5 / 3));
            lods.extend(lod);
        }
        // A level whose successor is nearly as true would hardly ever be drawn.
        for lod in lods {
            while self.lods.pop_if(|finer| finer.error * WORTHWHILE >= lod.error).is_some() {}
            self.lods.push(lod);
        }
    }

    /// Keeps the levels in their order, so an error is raised if that of a finer level is greater.
    pub(crate) fn set_measured_lods(&mut self, levels: impl Iterator<Item = Vec<Part>>) {
        let mut least = 0.0_f32;
        let lods = levels.map(|parts| {
            least = self.distance_in_motion(&self.parts, &parts).max(least.next_up());
            Lod { error: least, parts }
        });
        self.lods = lods.collect();
    }

    /// The best level after the `finer` ones of about `target` triangles, and at `most` so many.
    fn simplified(&self, finer: &[Lod], target: usize, most: usize) -> Option<Lod> {
        let coarsest_with = |triangles: usize| {
            let lod = finer.iter().rfind(|lod| triangle_count(&lod.parts) >= triangles);
            lod.map_or((&self.parts, 0.0), |lod| (&lod.parts, lod.error))
        };
        let (source, source_error) = coarsest_with(target * SOURCE_RATIO);
        let (reference, reference_error) =
            coarsest_with(target.max(CONTEST_TRIANGLES) * SOURCE_RATIO);
        let simplifier = Simplifier::new(source, &self.materials);
        let mut best: Option<Lod> = None;
        for method in [Method::KeepSeams, Method::CrossSeams, Method::Sloppy] {
            if best.is_some() && target > CONTEST_TRIANGLES {
                break;
            }
            let (parts, estimate) = simplifier.run(method, target);
            if !(1..=most).contains(&triangle_count(&parts)) {
                continue;
            }
            let shading = (source_error + estimate).min(shading_limit(&parts));
            let shape = reference_error + self.distance_in_motion(reference, &parts);
            let error = shape.max(shading);
            if error.is_finite() && best.as_ref().is_none_or(|best| error * WORTHWHILE < best.error)
            {
                best = Some(Lod { error, parts });
            }
        }
        best
    }

    /// The greatest distance between two levels, as stored and in some frames of the clips.
    fn distance_in_motion(&self, first: &[Part], second: &[Part]) -> f32 {
        let frames = || self.animation.iter().flat_map(Animation::frames);
        let poses = frames().step_by(frames().count().div_ceil(MEASURED_POSES).max(1));
        let posed = poses.map(|pose| {
            let [first, second] = [first, second]
                .map(|parts| meshes(parts).map(|mesh| mesh.skinned(pose)).collect::<Vec<_>>());
            distance::between(&first, &second)
        });
        posed.fold(distance::between(meshes(first), meshes(second)), f32::max)
    }
}

/// The most that a change of shading adds to an error. At this size of pixel a triangle covers about
/// two, which is too few to show how it is shaded within.
fn shading_limit(parts: &[Part]) -> f32 {
    (meshes(parts).map(Mesh::area).sum::<f64>() / triangle_count(parts) as f64 / 2.0).sqrt() as f32
}

fn meshes(parts: &[Part]) -> impl Iterator<Item = &Mesh> {
    parts.iter().map(|part| &part.mesh)
}

fn triangle_count(parts: &[Part]) -> usize {
    meshes(parts).map(Mesh::triangle_count).sum()
}
