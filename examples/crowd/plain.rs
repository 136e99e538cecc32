//! The land that the herd crosses. Lengths are in metres.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use massdraw::{Material, MaterialId, Mesh, Pose, Scene, Storage};
use massdraw_viewer::Result;

use crate::common::scatter::{Grid, noise, random};
use crate::common::shapes::{append, blade, limb};
use crate::common::terrain::Terrain;

/// The herd moves in streams that lie this far apart, with trees between them.
pub const STREAM_SPACING: f32 = 26.0;
/// How far streams swing to each side, and in radians per metre how fast.
pub const MEANDER: Vec2 = vec2(6.0, 0.04);
/// How far tufts of grass go from the middle.
const MEADOW: f32 = 70.0;

/// Rolling ground, with hills beyond the `reach` of the herd.
pub fn terrain(reach: f32) -> Terrain {
    Terrain::new(reach + 1500.0, |at| {
        let (away, rolls) = (at.length(), noise(at / 120.0 + 5.2));
        let hills = ((away - reach) / 1200.0).clamp(0.0, 1.0).powi(2);
        let ridges = noise(at / 420.0 + 9.0) + 0.3 * noise(at / 130.0);
        // A shallow bowl shows the far herd above the near.
        7.0 * rolls + 0.035 * (away.hypot(60.0) - 60.0) + 190.0 * hills * ridges
    })
    .painted(|at| {
        let lush = 0.55 * noise(at.xz() / 45.0) + 0.3 * noise(at.xz() / 5.0) + at.y / 300.0;
        vec3(0.66, 0.45, 0.14).lerp(vec3(0.16, 0.2, 0.05), lush.min(1.0))
    })
}

/// Adds the ground, tufts of grass, and trees between the streams.
pub fn add(scene: &mut Scene, storage: Storage, terrain: &Terrain, streams: usize) -> Result {
    terrain.add_to(scene, storage, MaterialId::NONE)?;
    let stand = |at: Vec2, turns: f32, size: f32| {
        Pose::new(terrain.at(at), Quat::from_rotation_y(TAU * turns), size)
    };

    let (tree, groves) = (scene.add_mesh(&acacia())?, Grid::holding((streams + 20).pow(2), 2));
    let trees = (0..groves.edge().powi(2) as usize).filter_map(|number| {
        let (cell, dice) = (groves.cell(number), random(number, 0));
        let x = (cell.x + dice.x) * STREAM_SPACING;
        let at = vec2(x, cell.y * STREAM_SPACING + MEANDER.x * (MEANDER.y * x).sin());
        (dice.y < 0.22 && at.length() > 20.0).then(|| stand(at, dice.z, 5.5 + 3.0 * dice.w))
    });
    scene.add_batch_in(storage, tree, &trees.collect::<Vec<_>>())?;

    let straw = scene.add_material(Material { double_sided: true, ..Material::default() })?;
    let tuft = scene.add_parts(&[(&tuft(), straw)])?;
    let tufts = scene.add_batch_with(storage, tuft, 12_000, |number| {
        let dice = random(number, 1);
        let at = Vec2::from_angle(TAU * dice.x) * MEADOW * dice.y;
        stand(at, dice.z, (0.12 + 0.4 * noise(at / 3.0).powi(2)) * (0.6 + dice.w))
    })?;
    scene.batch_mut(tufts)?.casts_shadows = false;
    Ok(())
}

/// Boughs that fan out to flat crowns.
fn acacia() -> Mesh {
    let (mut mesh, fork, bark) = (Mesh::default(), vec3(0.03, 0.35, 0.0), vec3(0.09, 0.055, 0.03));
    append(&mut mesh, &limb(5, Vec3::Y * -0.05, fork, &[0.04, 0.028]), bark);
    for bough in 0..5 {
        let dice = random(bough, 2);
        let out = Vec2::from_angle(TAU * bough as f32 / 5.0) * (0.2 + 0.25 * dice.x);
        let (tip, leaf) = (vec3(out.x, 0.7 + 0.2 * dice.y, out.y), vec3(0.12, 0.19, 0.035));
        append(&mut mesh, &limb(4, fork, tip, &[0.022, 0.01]), bark);
        let crown = limb(7, tip, tip + Vec3::Y * 0.13, &[0.16, 0.33, 0.17]);
        append(&mut mesh, &crown, leaf * (0.7 + 0.6 * dice.z));
    }
    mesh
}

fn tuft() -> Mesh {
    let mut mesh = Mesh::default();
    for number in 0..6 {
        let dice = random(number, 3);
        let lean = Quat::from_rotation_y(number as f32) * Quat::from_rotation_x(0.7 * dice.x);
        let size = vec3(0.09, 0.6 + 0.5 * dice.y, 1.0);
        let place = Mat4::from_scale_rotation_translation(size, lean, Vec3::ZERO);
        let blade = blade(1).transformed(place);
        append(&mut mesh, &blade, vec3(0.16, 0.22, 0.04).lerp(vec3(0.5, 0.42, 0.13), dice.z));
    }
    mesh
}
