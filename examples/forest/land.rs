//! Where everything stands. Lengths are in metres.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3, Vec4Swizzles, vec2, vec3};
use massdraw::{Color, Field, Instance, Layout, ModelId, instance_layout};

use crate::common::scatter::{Grid, gradient, noise, random};
use crate::common::terrain::Terrain;
use crate::species::Species;

const TREE_SPACING: f32 = 7.0;
/// The radius of the open hilltop in the middle, and of the grass on it.
const CLEARING: f32 = 55.0;
const MEADOW: f32 = 60.0;
/// The few trees that do stand on the hilltop, where their shadows cross the grass.
const LONE_TREES: [Vec2; 3] = [vec2(13.0, -17.0), vec2(10.5, -11.5), vec2(-19.0, -27.0)];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Thing {
    position: Vec3,
    rotation: [f32; 4],
    size: Vec3,
    color: Color,
}
instance_layout!(Thing { position: Position, rotation: Rotation, size: Scale, color: Color });

/// A thing that names its own model, so that all kinds of tree share a batch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tree {
    thing: Thing,
    model: ModelId,
}

impl Instance for Tree {
    const LAYOUT: Layout =
        Layout::of::<Self>().with_all(Thing::LAYOUT, 0).with(Field::Model, size_of::<Thing>());
}

pub struct Land {
    pub terrain: Terrain,
    /// How far the forest goes from the middle. More trees make it wider, not denser.
    pub reach: f32,
    trees: Grid,
    rocks: Grid,
    blades: Grid,
}

impl Land {
    pub fn new(trees: usize, rocks: usize, blades: usize) -> Self {
        let [trees, rocks, blades] = [trees, rocks, blades].map(|count| Grid::holding(count, 1));
        let reach = (0.5 * TREE_SPACING * trees.edge()).hypot(CLEARING);
        let terrain = Terrain::new(reach, |at| {
            let hilltop = 1.0 / (1.0 + (at.length().hypot(30.0) - 30.0) / 190.0).powi(2);
            let hills = 50.0 * noise(at / 330.0 + 3.7) + 12.0 * noise(at / 90.0);
            let ridges = noise(4.0 * at / reach + 11.5) + 0.35 * noise(11.0 * at / reach);
            let mountains = 0.13 * ridges * at.length_squared() / reach;
            (hills + mountains) * (1.0 - hilltop) + 105.0 * hilltop
        });
        Self { terrain, reach, trees, rocks, blades }
    }

    pub fn tree(&self, number: usize, species: &Species) -> Tree {
        let (at, dice) =
            (spot(self.trees, number) * 0.5 * TREE_SPACING * self.trees.edge(), random(number, 1));
        let at = LONE_TREES.get(number).copied().unwrap_or(keep_clear(at, CLEARING));
        // Kinds grow in groves, which mix at their edges.
        let kinds = species.trees.len();
        let grove = (1.5 * noise(at / 170.0) + 0.6 * dice.x - 0.62).clamp(0.0, 0.999);
        let kind = &species.trees[(grove * kinds as f32) as usize];
        let height = 9.0 + 8.0 * dice.y * dice.y;
        let tint = gradient(kind.tints, 0.6 * noise(at / 110.0 + 40.0) + 0.4 * dice.z);
        Tree { thing: self.stand(at, dice.w, Vec3::splat(height), tint), model: kind.model }
    }

    pub fn rock(&self, number: usize) -> Thing {
        let (spot, dice) = (spot(self.rocks, number), random(number, 2));
        let at = keep_clear(0.9 * spot * self.reach * (0.3 + 0.7 * spot.abs().max_element()), 13.0);
        let size = vec3(1.0 + dice.x, 0.8, 1.0) * (0.5 + 1.4 * dice.y * dice.y);
        self.stand(at, dice.w, size, gradient(&[[125, 125, 130], [185, 178, 165]], dice.z))
    }

    /// Blades thin out away from the middle, and widen to cover the ground.
    pub fn blade(&self, number: usize) -> Thing {
        let (spot, dice) = (spot(self.blades, number), random(number, 3));
        let spread = MEADOW * (0.15 + 0.85 * spot.abs().max_element().powi(2));
        let (at, width) = (spot * spread, (1.5 * spread / self.blades.edge()).min(0.5));
        let size = vec3(width, (0.3 + 0.4 * noise(at / 2.0)) * (0.6 + 0.7 * dice.x), 1.0);
        let tint = gradient(
            &[[55, 115, 40], [130, 175, 60], [215, 205, 105]],
            0.5 * noise(at / 5.0) + 0.5 * dice.y,
        );
        self.stand(at, dice.w, size, tint)
    }

    fn stand(&self, at: Vec2, turns: f32, size: Vec3, color: Color) -> Thing {
        let rotation = Quat::from_rotation_y(TAU * turns).to_array();
        Thing { position: self.terrain.at(at), rotation, size, color }
    }
}

/// Moves points out of a circle around the middle, without crowding them around it.
fn keep_clear(at: Vec2, radius: f32) -> Vec2 {
    at.normalize_or(Vec2::X) * at.length().hypot(radius)
}

/// A random point in an instance's own cell of the square from -1 to 1.
fn spot(grid: Grid, number: usize) -> Vec2 {
    (grid.cell(number) + random(number, 0).xy()) * 2.0 / grid.edge()
}
