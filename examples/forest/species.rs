//! The forest's models, and how far the wind bends each.

use std::path::PathBuf;

use glam::{Vec3, Vec4};
use massdraw::{Material, Mesh, ModelId, Scene, ShaderId};
use massdraw_viewer::Result;

use crate::common::models::{add_styled, load_fitted};
use crate::common::shapes::{blade, lathe};

/// Beyond these many metres, they are too small to miss.
const GRASS_DISTANCE: f32 = 90.0;
const ROCK_DISTANCE: f32 = 700.0;

/// Rings of a radius, a height and a brightness.
#[rustfmt::skip]
const PINE: &[[f32; 3]] = &[
    [0.025, 0.0, 0.15], [0.02, 0.2, 0.1], [0.24, 0.14, 0.75], [0.09, 0.45, 0.4], [0.18, 0.4, 0.9],
    [0.05, 0.7, 0.55], [0.12, 0.65, 1.0], [0.0, 1.0, 1.2],
];
#[rustfmt::skip]
const BEECH: &[[f32; 3]] = &[
    [0.035, 0.0, 0.15], [0.02, 0.27, 0.1], [0.23, 0.33, 0.45], [0.32, 0.55, 0.8], [0.22, 0.84, 1.0],
    [0.0, 1.0, 1.1],
];
const ROCK: &[[f32; 3]] = &[[0.6, -0.4, 0.4], [0.75, 0.3, 0.7], [0.45, 0.85, 1.0], [0.0, 1.0, 1.0]];

/// A kind of tree, with the sRGB tints that its members range over.
pub struct Kind {
    pub model: ModelId,
    pub tints: &'static [[u8; 3]],
}

pub struct Species {
    pub trees: Vec<Kind>,
    pub rock: ModelId,
    pub grass: ModelId,
}

impl Species {
    /// The trees are those in `files`, if there are any.
    pub fn add(scene: &mut Scene, shader: ShaderId, files: &[PathBuf]) -> Result<Self> {
        // `sway` is how far the top goes in a full gust, as a share of the height.
        let bending = |sway: f32| Material {
            shader,
            parameters: [Vec4::X * sway, Vec4::ZERO],
            displacement: sway,
            detail_displacement: Some(0.0),
            ..Material::default()
        };
        let wood = bending(0.07);
        let mut trees = Vec::new();
        for file in files {
            let model = add_styled(scene, &load_fitted(file, Vec3::max_element)?, &wood)?;
            trees.push(Kind { model, tints: &[[200, 215, 200], [255, 255, 255]] });
        }
        let mut add = |mesh: Mesh, material: Material| -> Result<_> {
            let material = scene.add_material(material)?;
            Ok(scene.add_parts(&[(&mesh, material)])?)
        };
        if files.is_empty() {
            let (pine, beech) = (add(lathe(7, PINE), wood.clone())?, add(lathe(7, BEECH), wood)?);
            trees.push(Kind { model: pine, tints: &[[35, 90, 70], [85, 135, 70]] });
            trees.push(Kind {
                model: beech,
                tints: &[[90, 145, 55], [160, 175, 60], [230, 175, 55], [210, 95, 40]],
            });
        }
        let rock = add(lathe(5, ROCK), Material::default())?;
        let leaf = Material { double_sided: true, keywords: vec!["GRASS".into()], ..bending(0.7) };
        let grass = add(blade(3), leaf)?;
        scene.set_draw_distance(rock, ROCK_DISTANCE)?;
        scene.set_draw_distance(grass, GRASS_DISTANCE)?;
        Ok(Self { trees, rock, grass })
    }
}
