//! Samples a file's animations into tables.

use std::collections::HashMap;

use glam::Affine3A;
use gltf::Document;

use super::accessors::Accessors;
use super::channel::{Channel, Properties};
use super::skeleton::Skeleton;
use crate::Clip;
use crate::error::Result;
use crate::limits::{self, Budget};

const FRAMES_PER_SECOND: f32 = 30.0;

/// Its matrix is the node's transform within the scene, times `offset`.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub(super) node: usize,
    pub(super) offset: Affine3A,
}

/// The matrices of the joint that never moves, and then of `joints`.
pub(super) fn pose(joints: &[Joint], worlds: &[Affine3A]) -> impl Iterator<Item = Affine3A> {
    let moving = joints.iter().map(|joint| worlds[joint.node] * joint.offset);
    [Affine3A::IDENTITY].into_iter().chain(moving)
}

/// A clip for each animation that moves one of `joints`.
pub(super) fn bake(
    document: &Document,
    mut skeleton: Skeleton,
    joints: &[Joint],
    accessors: &mut Accessors,
) -> Result<Vec<Clip>> {
    let matters = skeleton.keep(joints.iter().map(|joint| joint.node));
    let mut worlds = skeleton.locals.clone();
    let mut matrices = Budget::new(limits::MATRICES, "matrices in clips");
    let mut samples = Budget::new(limits::SAMPLES, "keys and samples of animated nodes");
    let mut clips = Vec::new();
    for animation in document.animations() {
        let (mut channels, mut moved) = (Vec::new(), HashMap::new());
        // A clip that is a single pose still needs a length to divide by.
        let mut duration = 1.0 / FRAMES_PER_SECOND;
        for (index, source) in animation.channels().enumerate() {
            let channel = Channel::read(&source, accessors).map_err(|error| {
                error.at(format_args!("animation {}, channel {index}", animation.index()))
            })?;
            samples.spend(channel.keys())?;
            duration = duration.max(channel.end());
            if matters[channel.node] {
                moved.insert(channel.node, Properties::of(&source.target().node()));
                channels.push(channel);
            }
        }
        if channels.is_empty() {
            continue;
        }

        let steps = (duration * FRAMES_PER_SECOND).ceil() as usize;
        let frames = steps.saturating_add(1);
        limits::check(frames, limits::FRAMES, "frames in a clip")?;
        matrices.spend(frames * (1 + joints.len()))?;
        samples.spend(frames.saturating_mul(skeleton.len() + channels.len()))?;
        let name = animation.name().unwrap_or_default().to_owned();
        let mut clip = Clip { name, duration, frames: frames as u32, matrices: Vec::new() };
        for frame in 0..frames {
            let time = (f64::from(duration) * frame as f64 / steps as f64) as f32;
            for channel in &channels {
                moved.entry(channel.node).and_modify(|properties| channel.apply(time, properties));
            }
            let local =
                |node| moved.get(&node).map_or(skeleton.locals[node], Properties::transform);
            skeleton.place(local, &mut worlds);
            clip.matrices.extend(pose(joints, &worlds));
        }
        clips.push(clip);
    }
    Ok(clips)
}
