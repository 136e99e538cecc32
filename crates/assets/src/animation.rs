//! Clips baked into tables of matrices.

use glam::{Affine3A, BVec3, Mat4, Vec3};

use crate::error::{Result, ensure};
use crate::mesh::{bounds, normal_matrix};
use crate::{Mesh, Model, limits};

/// The clips of a model, which all move the same joints.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// How many joints [`Mesh::joints`] can name. In a loaded model, joint 0 never moves.
    pub joints: u32,
    /// At least one.
    pub clips: Vec<Clip>,
}

/// A motion, sampled at even steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    /// The name in the file, which may be empty or shared.
    pub name: String,
    /// In seconds, above 0.
    pub duration: f32,
    /// At least 2. The first is at time 0, and the last at `duration`.
    pub frames: u32,
    /// Entry `frame * joints + joint` takes a stored vertex to its place in that frame. Both are in
    /// model space.
    pub matrices: Vec<Affine3A>,
}

impl Animation {
    /// Each joint's matrix at `time` seconds, which wraps. Neighbouring frames are blended linearly.
    ///
    /// A clip that does not exist moves nothing, and a time that is not finite counts as 0.
    pub fn pose(&self, clip: usize, time: f32) -> Vec<Affine3A> {
        let joints = self.joints as usize;
        let blended = self.clips.get(clip).and_then(|clip| {
            let steps = clip.frames.checked_sub(1)?;
            let phase = (time / clip.duration).rem_euclid(1.0);
            let position = if phase.is_finite() { phase * steps as f32 } else { 0.0 };
            let frame = (position as u32).min(steps.checked_sub(1)?);
            let share = position - frame as f32;
            let (before, after) =
                clip.matrices.get(frame as usize * joints..)?.get(..2 * joints)?.split_at(joints);
            let pairs = before.iter().zip(after);
            Some(pairs.map(|(&a, &b)| blend([(a, 1.0 - share), (b, share)])).collect())
        });
        blended.unwrap_or_else(|| vec![Affine3A::IDENTITY; joints])
    }

    /// The matrices of each frame of each clip.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &[Affine3A]> {
        self.clips.iter().flat_map(|clip| clip.matrices.chunks(self.joints.max(1) as usize))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let joints = self.joints as usize;
        ensure!(joints > 0 && !self.clips.is_empty(), "an animation needs a joint and a clip");
        limits::check(joints, limits::JOINTS, "joints")?;
        for (index, clip) in self.clips.iter().enumerate() {
            clip.validate(joints).map_err(|error| error.at(format_args!("clip {index}")))?;
        }
        let matrices = self.clips.iter().map(|clip| clip.matrices.len()).sum();
        limits::check(matrices, limits::MATRICES, "matrices in clips")
    }
}

impl Clip {
    fn validate(&self, joints: usize) -> Result<()> {
        let (duration, frames, matrices) =
            (self.duration, self.frames as usize, self.matrices.len());
        ensure!(duration > 0.0 && duration.is_finite(), "the duration is {duration}");
        ensure!(frames >= 2, "{frames} frames, where at least 2 are needed");
        limits::check(frames, limits::FRAMES, "frames in a clip")?;
        ensure!(
            matrices == frames * joints,
            "{matrices} matrices for {frames} frames of {joints} joints"
        );
        ensure!(self.matrices.iter().all(Affine3A::is_finite), "a matrix is not finite");
        Ok(())
    }
}

impl Mesh {
    /// A still copy, without joints, in which each vertex is moved by the weighted sum of its joints'
    /// matrices. A joint that `pose` lacks stays where it is.
    #[must_use]
    pub fn skinned(&self, pose: &[Affine3A]) -> Mesh {
        let mut mesh = self.clone();
        let skin =
            std::mem::take(&mut mesh.joints).into_iter().zip(std::mem::take(&mut mesh.weights));
        let matrix = |joint: u16| pose.get(usize::from(joint)).copied().unwrap_or_default();
        let mut normals = mesh.normals.iter_mut();
        for (position, (joints, weights)) in mesh.positions.iter_mut().zip(skin) {
            let transform = blend(joints.map(matrix).into_iter().zip(weights.to_array()));
            *position = transform.transform_point3(*position);
            if let Some(normal) = normals.next() {
                let turned = normal_matrix(Mat4::from(transform)) * normal.as_dvec3();
                *normal = turned.try_normalize().map_or(*normal, |turned| turned.as_vec3());
            }
        }
        mesh
    }
}

impl Model {
    /// The least and the greatest corner of a box around every level of detail, as stored and at
    /// every time of every clip. It may be larger than it has to be.
    pub fn animated_bounds(&self) -> Option<(Vec3, Vec3)> {
        // A skinned vertex is an average of the places that its joints would give it, and so is one
        // between two frames. So a box around all those places holds it.
        let joints = self.animation.as_ref().map_or(0, |animation| animation.joints as usize);
        let mut boxes: Vec<Option<(Vec3, Vec3)>> = vec![None; joints.min(limits::JOINTS)];
        for mesh in self.all_parts().map(|part| &part.mesh) {
            for ((&position, joints), weights) in
                mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights)
            {
                for (&joint, weight) in joints.iter().zip(weights.to_array()) {
                    if let Some(held) = boxes.get_mut(usize::from(joint)).filter(|_| weight > 0.0) {
                        let (least, greatest) = held.unwrap_or((position, position));
                        *held = Some((least.min(position), greatest.max(position)));
                    }
                }
            }
        }
        let frames = self.animation.iter().flat_map(Animation::frames);
        let moved =
            frames.flat_map(|pose| pose.iter().zip(&boxes)).filter_map(|(matrix, &held)| {
                held.map(|held| corners(held).map(|corner| matrix.transform_point3(corner)))
            });
        let stored = self.all_parts().flat_map(|part| &part.mesh.positions).copied();
        bounds(stored.chain(moved.flatten()))
    }
}

fn corners((least, greatest): (Vec3, Vec3)) -> [Vec3; 8] {
    std::array::from_fn(|i| {
        Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), greatest, least)
    })
}

fn blend(terms: impl IntoIterator<Item = (Affine3A, f32)>) -> Affine3A {
    terms.into_iter().fold(Affine3A::ZERO, |sum, (matrix, weight)| Affine3A {
        matrix3: sum.matrix3 + matrix.matrix3 * weight,
        translation: sum.translation + matrix.translation * weight,
    })
}
