//! Levels of detail.

mod chain;
mod charts;
mod distance;
mod lanes;
mod nearest;
mod silhouette;
mod simplify;
mod whole;

use self::chain::Chain;
use crate::{Animation, Mesh, Model, Part};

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
        let is_valid = full.iter().chain(&parts).all(|part| part.mesh.validate().is_ok());
        let error = if is_valid {
            distance::between(&meshes(full), &meshes(&parts), 0.0)
        } else {
            f32::INFINITY
        };
        Lod { error, parts }
    }
}

impl Model {
    /// Fills [`Self::lods`] with levels that each have at most half the triangles of the last, down
    /// to about a dozen. Errors are measured, and raised where shading changes more than shape.
    /// Those of an animated model are measured in a dozen poses, and others may stray a little more.
    ///
    /// Does nothing if there are levels already, or under 24 triangles, or if the model is too crowded
    /// (see [`limits::CROWDING`](crate::limits::CROWDING)), or if the model fails [`Self::validate`].
    pub fn generate_lods(&mut self) {
        if !self.lods.is_empty() || self.validate().is_err() {
            return;
        }
        // A level whose successor is nearly as true would hardly ever be drawn.
        for lod in Chain::levels_of(self) {
            while self.lods.pop_if(|finer| finer.error * WORTHWHILE >= lod.error).is_some() {}
            self.lods.push(lod);
        }
    }

    /// Keeps the levels in their order, so an error is raised if that of a finer level is greater.
    pub(crate) fn set_measured_lods(&mut self, levels: impl Iterator<Item = Vec<Part>>) {
        let mut least = 0.0_f32;
        let lods = levels.map(|parts| {
            least = distance::between(&meshes(&self.parts), &meshes(&parts), least.next_up());
            least = self.distance_in_motion(&self.parts, &parts, least);
            Lod { error: least, parts }
        });
        self.lods = lods.collect();
    }

    /// The greatest distance between two levels in some frames of the clips, and `at_least` so much.
    fn distance_in_motion(&self, first: &[Part], second: &[Part], at_least: f32) -> f32 {
        let frames = || self.animation.iter().flat_map(Animation::frames);
        let poses = frames().step_by(frames().count().div_ceil(MEASURED_POSES).max(1));
        poses.fold(at_least, |at_least, pose| {
            let posed = [first, second]
                .map(|parts| parts.iter().map(|part| part.mesh.skinned(pose)).collect::<Vec<_>>());
            let [first, second] = posed.each_ref().map(Vec::from_iter);
            distance::between(&first, &second, at_least)
        })
    }
}

fn meshes(parts: &[Part]) -> Vec<&Mesh> {
    parts.iter().map(|part| &part.mesh).collect()
}

fn triangle_count(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.mesh.triangle_count()).sum()
}
