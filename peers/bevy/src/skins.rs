//! Bevy's skinning, fed from baked clips. Each joint's `GlobalTransform` is written directly, which
//! spares Bevy the curves and the hierarchy that its `AnimationPlayer` would go through.

use std::sync::Arc;

use bench_shared::landscape::Placed;
use bench_shared::model;
use bevy::diagnostic::FrameCount;
use bevy::math::Affine3A;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

use crate::motion::time_of;

/// One joint's motion in one clip.
struct Track {
    duration: f32,
    frames: Vec<Affine3A>,
}

pub struct Rig {
    /// For each clip and joint.
    tracks: Vec<Vec<Arc<Track>>>,
    /// All are the identity, since the tracks include them.
    inverse_bindposes: Handle<SkinnedMeshInverseBindposes>,
}

#[derive(Component)]
pub struct Joint {
    track: Arc<Track>,
    start: f32,
    to_world: Affine3A,
}

impl Rig {
    pub fn new(world: &mut World, clips: &[model::Clip]) -> Self {
        let joints = clips[0].frames[0].len();
        let track = |clip: &model::Clip, joint: usize| {
            let frames = clip.frames.iter().map(|pose| Affine3A::from_cols_array(&pose[joint]));
            Arc::new(Track { duration: clip.duration, frames: frames.collect() })
        };
        Self {
            tracks: clips
                .iter()
                .map(|it| (0..joints).map(|joint| track(it, joint)).collect())
                .collect(),
            inverse_bindposes: world.add_asset(vec![Mat4::IDENTITY; joints]),
        }
    }

    /// Spawns the joints of one instance.
    pub fn spawn(&self, world: &mut World, transform: Transform, placed: &Placed) -> SkinnedMesh {
        let (start, to_world) = (placed.start, transform.compute_affine());
        let joints = self.tracks[placed.clip as usize].iter().map(|track| {
            (Joint { track: track.clone(), start, to_world }, GlobalTransform::from(to_world))
        });
        let joints = world.spawn_batch(joints).collect();
        SkinnedMesh { inverse_bindposes: self.inverse_bindposes.clone(), joints }
    }
}

pub fn pose(frame: Res<FrameCount>, mut joints: Query<(&Joint, &mut GlobalTransform)>) {
    let time = time_of(&frame);
    joints.par_iter_mut().for_each(|(Joint { track, start, to_world }, mut transform)| {
        let steps = track.frames.len() - 1;
        let position = ((start + time) / track.duration).fract() * steps as f32;
        let step = (position as usize).min(steps - 1);
        let (before, after, share) =
            (track.frames[step], track.frames[step + 1], position - step as f32);
        let blended = Affine3A {
            matrix3: before.matrix3 * (1.0 - share) + after.matrix3 * share,
            translation: before.translation.lerp(after.translation, share),
        };
        *transform = (*to_world * blended).into();
    });
}
