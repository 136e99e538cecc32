//! Cherry trees, whose petals are the mass of instances.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat, Vec2, Vec3, Vec4, vec3};
use massdraw::{Material, Mesh, Pose, Scene, Storage};
use massdraw_viewer::Result;

use crate::common::scatter::{gradient, random};
use crate::common::shapes::{append, limb};
use crate::common::tinted::Tinted;
use crate::street::{HOUSES, KERB, PAVEMENT_HEIGHT, WALL, kerbside};

const BOUGHS: usize = 24;
const FORK: Vec3 = vec3(0.0, 2.3, 0.0);
/// The share of petals that lie on the ground.
const FALLEN: f32 = 0.05;

/// The trunks and boughs of all the trees, in the world.
pub fn wood() -> Mesh {
    let (mut mesh, bark) = (Mesh::default(), vec3(0.07, 0.045, 0.04));
    for tree in 0..HOUSES {
        let foot = kerbside(tree, false);
        append(&mut mesh, &limb(6, foot, foot + 1.05 * FORK, &[0.2, 0.14, 0.13]), bark);
        for bough in (tree * BOUGHS..).take(BOUGHS).step_by(2) {
            append(&mut mesh, &limb(3, foot + FORK, tip(bough), &[0.07, 0.015]), bark);
        }
    }
    mesh
}

pub fn add_petals(scene: &mut Scene, storage: Storage, count: usize) -> Result {
    let corners = [Vec3::X * 0.35, Vec3::NEG_Z * 0.5, Vec3::NEG_X * 0.35, Vec3::Z * 0.5];
    // A little glow stands in for the light that passes through petals.
    let silk =
        Material { double_sided: true, emissive: vec3(0.045, 0.012, 0.03), ..Material::default() };
    let silk = scene.add_material(silk)?;
    let model = scene.add_parts(&[(&Mesh::new(&corners, &[0, 1, 2, 2, 3, 0]), silk)])?;
    let batch = scene.add_batch_with(storage, model, count, |number| petal(number, count))?;
    // They are far smaller than a texel of the moon's shadow.
    scene.batch_mut(batch)?.casts_shadows = false;
    Ok(())
}

fn tip(bough: usize) -> Vec3 {
    let dice = random(bough, 0);
    let out = on_sphere(dice.x, 0.5 + 0.5 * dice.y) * (1.6 + 1.2 * dice.z);
    kerbside(bough / BOUGHS, false) + FORK + Vec3::Y * 0.9 + out * vec3(0.8, 1.0, 1.0)
}

/// Neighbours in number are neighbours on a bough, so that clusters of them cull well.
fn petal(number: usize, count: usize) -> Tinted {
    let (place, look) = (random(number, 1), random(number, 2));
    let along = (number as f32 + 0.5) / count as f32;
    // Fewer petals are larger, so that the crowns stay full.
    let size = (45.0 / (count as f32).sqrt()).min(0.25);
    let pose = if along < FALLEN {
        fallen(place, (along / FALLEN * HOUSES as f32) as usize, size.min(0.09))
    } else {
        let bough = ((along - FALLEN) / (1.0 - FALLEN) * (HOUSES * BOUGHS) as f32) as usize;
        let spray = random(8 * bough + number % 8, 3);
        let middle = tip(bough.min(HOUSES * BOUGHS - 1)) + 0.55 * on_sphere(spray.x, spray.y);
        let turn = Quat::from_euler(EulerRot::YXZ, TAU * look.x, TAU * look.y, 0.0);
        Pose::new(middle + 0.42 * place.z.sqrt() * on_sphere(place.x, place.y), turn, size)
    };
    Tinted { pose, color: gradient(&[[240, 135, 175], [255, 195, 215], [255, 235, 240]], look.z) }
}

fn fallen(dice: Vec4, tree: usize, size: f32) -> Pose {
    let out = Vec2::from_angle(TAU * dice.x) * -2.8 * (1.0 - dice.y * dice.z.sqrt()).ln();
    let at = kerbside(tree, false) + vec3(out.x, 0.0, out.y);
    let floor = if at.x.abs() > KERB { PAVEMENT_HEIGHT } else { 0.0 };
    let at = vec3(at.x.clamp(-WALL, WALL), floor + 0.01 + 0.01 * dice.z, at.z);
    Pose::new(at, Quat::from_rotation_y(TAU * dice.w), size)
}

/// Even numbers from 0 to 1 give even points on a sphere of radius 1.
fn on_sphere(turns: f32, height: f32) -> Vec3 {
    let y = 2.0 * height - 1.0;
    let around = Vec2::from_angle(TAU * turns) * (1.0 - y * y).sqrt();
    vec3(around.x, y, around.y)
}
