//! What is drawn: a sunflower of cubes, with the overlay on top.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, vec3, vec4};
use massdraw::draw::PassCounts;
use massdraw::{Camera, Commands, Gpu, Material, Mesh, Pose, Raster, Scene, Storage, View};

use crate::overlay::Overlay;
use crate::{Args, Result};

const SECONDS_PER_TURN: f32 = 20.0;

pub struct World {
    pub view: View,
    scene: Scene,
    overlay: Overlay,
    /// The camera's angles around and above the centre, in radians.
    angles: Vec2,
    distance: f32,
}

impl World {
    pub fn new(gpu: &Gpu, args: &Args) -> Result<Self> {
        let mut scene = Scene::new(gpu)?;
        let gold = scene.add_material(Material::lit(vec4(1.0, 0.55, 0.08, 1.0)))?;
        let cube = scene.add_parts(&[(&Mesh::cube(), gold)])?;
        let storage = if args.storage == "texture" { Storage::Texture } else { Storage::Buffer };
        scene.add_batch_with(storage, cube, args.instances, seed)?;

        let mut view = View::new(gpu, args.size)?;
        view.settings.background = vec4(0.02, 0.05, 0.12, 1.0);
        view.settings.culling = !args.no_cull;
        view.settings.raster = match args.raster.as_str() {
            "hardware" => Raster::Hardware,
            "compute" => Raster::Compute,
            _ => Raster::Auto,
        };
        let (overlay, distance) =
            (Overlay::new(view.picture())?, 2.0 + 1.7 * (args.instances as f32).sqrt());
        Ok(Self { view, scene, overlay, angles: Vec2::new(0.0, 0.8), distance })
    }

    pub fn turn(&mut self, radians: Vec2) {
        self.angles =
            (self.angles + radians).clamp(Vec2::new(f32::MIN, -1.5), Vec2::new(f32::MAX, 1.5));
    }

    pub fn zoom(&mut self, notches: f32) {
        self.distance *= 0.9f32.powf(notches);
    }

    /// Records a frame into the view's picture, and returns what the overlay added to it.
    pub fn record(&mut self, commands: &mut Commands, seconds: f32) -> Result<PassCounts> {
        let progress = (seconds / SECONDS_PER_TURN).fract();
        let around = Quat::from_rotation_y(TAU * progress - self.angles.x);
        let eye = around * Quat::from_rotation_x(-self.angles.y) * Vec3::Z * self.distance;
        self.view.render(commands, &self.scene, &Camera::perspective(eye, Vec3::ZERO))?;
        self.overlay.draw(commands, self.view.picture(), progress)
    }
}

/// Each seed lies a golden angle on from the one before.
fn seed(index: usize) -> Pose {
    let radius = (index as f32).sqrt();
    let turn = Quat::from_rotation_y(index as f32 * PI * (3.0 - 5f32.sqrt()));
    Pose::new(turn * vec3(radius, 1.5 * (0.4 * radius).cos(), 0.0), turn, 1.0)
}
