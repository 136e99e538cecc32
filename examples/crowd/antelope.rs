//! A skinned antelope with three clips, built as a loaded model would be. It faces +z.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, Vec4, vec3};
use massdraw::assets::{Animation, Clip, Part};
use massdraw::{Mesh, Model};

use crate::common::shapes::{append, limb};

const COAT: Vec3 = vec3(0.46, 0.2, 0.06);
const PALE: Vec3 = vec3(0.85, 0.76, 0.62);
const DARK: Vec3 = vec3(0.035, 0.022, 0.018);

/// The joints. Each leg then has two: its upper half and its lower.
const BODY: u16 = 0;
const NECK: u16 = 1;
const FIRST_LEG: u16 = 2;
const SHOULDERS: Vec3 = vec3(0.0, 0.82, 0.36);
const HIPS: [Vec3; 4] =
    [vec3(-0.1, 0.8, 0.32), vec3(0.1, 0.8, 0.32), vec3(-0.1, 0.84, -0.36), vec3(0.1, 0.84, -0.36)];
const FRAMES: u32 = 25;

/// One looping way to move. Angles are in radians.
struct Gait {
    name: &'static str,
    seconds: f32,
    /// How far the legs swing, and the share of a stride by which each is ahead.
    swing: f32,
    leads: [f32; 4],
    /// How high the body leaps, in metres.
    leap: f32,
    /// How far the neck is lowered.
    stoop: f32,
}

#[rustfmt::skip]
const GAITS: [Gait; 3] = [
    Gait { name: "Graze", seconds: 3.0, swing: 0.03, leads: [0.0, 0.5, 0.5, 0.0], leap: 0.0, stoop: 1.75 },
    Gait { name: "Walk", seconds: 1.0, swing: 0.36, leads: [0.0, 0.5, 0.25, 0.75], leap: 0.01, stoop: 0.1 },
    Gait { name: "Run", seconds: 0.55, swing: 0.85, leads: [0.0, 0.1, 0.5, 0.6], leap: 0.16, stoop: 0.3 },
];

pub fn model() -> Model {
    let clips = GAITS.iter().map(|gait| Clip {
        name: gait.name.into(),
        duration: gait.seconds,
        frames: FRAMES,
        matrices: (0..FRAMES).flat_map(|it| pose(gait, it as f32 / (FRAMES - 1) as f32)).collect(),
    });
    let joints = u32::from(FIRST_LEG) + 2 * HIPS.len() as u32;
    Model {
        parts: vec![Part { mesh: mesh(), material: 0 }],
        materials: vec![Default::default()],
        animation: Some(Animation { joints, clips: clips.collect() }),
        ..Model::default()
    }
}

fn knee(hip: Vec3) -> Vec3 {
    hip.with_y(0.42) + Vec3::Z * hip.z.min(0.0) * 0.25
}

fn mesh() -> Mesh {
    let mut mesh = Mesh::default();
    let mut add = |joint: u16, color: Vec3, part: Mesh| {
        append(&mut mesh, &part, color);
        mesh.joints.resize(mesh.positions.len(), [joint, 0, 0, 0]);
        mesh.weights.resize(mesh.positions.len(), Vec4::X);
    };
    let (rump, chest) = (vec3(0.0, 0.84, -0.55), vec3(0.0, 0.82, 0.52));
    let (crown, nose) = (vec3(0.0, 1.27, 0.6), vec3(0.0, 1.15, 0.9));
    add(BODY, COAT, limb(7, rump, chest, &[0.09, 0.19, 0.17, 0.2, 0.2, 0.09]));
    add(BODY, PALE, limb(5, rump.with_y(0.8), vec3(0.0, 0.7, 0.36), &[0.1, 0.15, 0.16, 0.09]));
    add(BODY, DARK, limb(3, rump.with_y(0.92), vec3(0.0, 0.72, -0.68), &[0.02, 0.03]));
    add(NECK, COAT, limb(5, SHOULDERS, crown, &[0.14, 0.075, 0.06]));
    add(NECK, COAT, limb(5, crown - Vec3::Z * 0.05, nose, &[0.06, 0.08, 0.05, 0.03]));
    for side in [-1.0, 1.0] {
        let root = crown + vec3(0.035 * side, 0.04, 0.03);
        add(NECK, DARK, limb(3, root, root + vec3(0.07 * side, 0.36, -0.16), &[0.025, 0.006]));
        add(NECK, PALE, limb(3, root, root + vec3(0.15 * side, 0.06, -0.07), &[0.01, 0.04, 0.01]));
    }
    for (hip, upper) in HIPS.into_iter().zip((FIRST_LEG..).step_by(2)) {
        add(upper, COAT, limb(4, hip, knee(hip), &[0.11, 0.035]));
        add(upper + 1, COAT.lerp(PALE, 0.4), limb(4, knee(hip), hip.with_y(0.0), &[0.035, 0.022]));
    }
    mesh
}

/// Each joint's matrix, at a share of the way through a gait.
fn pose(gait: &Gait, phase: f32) -> Vec<Affine3A> {
    let wave = |lead: f32| (TAU * (phase + lead)).sin();
    let bend = |pivot: Vec3, angle: f32| {
        Affine3A::from_translation(pivot)
            * Affine3A::from_rotation_x(angle)
            * Affine3A::from_translation(-pivot)
    };
    let body = Affine3A::from_translation(Vec3::Y * gait.leap * (0.6 + wave(0.5)))
        * bend(SHOULDERS.with_z(0.0), gait.leap * wave(0.25));
    let mut joints = vec![body, body * bend(SHOULDERS, gait.stoop + 0.08 * wave(0.1))];
    for (hip, lead) in HIPS.into_iter().zip(gait.leads) {
        let upper = body * bend(hip, gait.swing * wave(lead));
        // A knee folds while its leg comes forward.
        let fold = 1.7 * gait.swing * wave(lead - 0.25).max(0.0);
        joints.extend([upper, upper * bend(knee(hip), fold)]);
    }
    joints
}
