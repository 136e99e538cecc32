//! A scene and a view, set up for one instance store and one rasteriser.

use bytemuck::{Pod, Zeroable};
use massdraw::assets::{MaterialData, Part, TextureRef};
use massdraw::glam::{Mat4, Quat, Vec3, Vec4, vec3};
use massdraw::{
    Batch, Camera, Gpu, Image, Instance, LevelOfDetail, Material, MaterialId, Mesh, ModelId, Raster,
};
use massdraw::{Model, Scene, Statistics, Storage, TextureId, Transform, View, instance_layout};

use crate::common::{self, TestResult};

pub const RASTERISERS: [Raster; 2] = [Raster::Hardware, Raster::Compute];
/// The edge of the default picture, in pixels.
pub const EDGE: u32 = 64;
pub const CENTER: [u32; 2] = [EDGE / 2; 2];

pub struct Studio {
    pub gpu: Gpu,
    pub scene: Scene,
    pub view: View,
    pub storage: Storage,
    /// To begin with it looks down -z from z = 100, and one unit is one pixel.
    pub camera: Camera,
}

/// Runs `test` with each instance store and each rasteriser.
pub fn on_every_path(test: impl Fn(&mut Studio) -> TestResult) -> TestResult {
    let gpu = common::gpu();
    for storage in [Storage::Buffer, Storage::Texture] {
        for raster in RASTERISERS {
            println!("with {storage:?} and {raster:?}");
            let mut studio = Studio::new(&gpu)?;
            (studio.storage, studio.view.settings.raster) = (storage, raster);
            test(&mut studio)?;
        }
    }
    Ok(())
}

/// Runs `test`, which compares the rasterisers itself, with each instance store.
pub fn in_either_store(test: impl Fn(&mut Studio) -> TestResult) -> TestResult {
    on_every_path(|it| if it.view.settings.raster == RASTERISERS[0] { test(it) } else { Ok(()) })
}

/// Runs `test` once, with default settings.
pub fn by_default(test: impl FnOnce(&mut Studio) -> TestResult) -> TestResult {
    let gpu = common::gpu();
    test(&mut Studio::new(&gpu)?)
}

impl Studio {
    pub fn new(gpu: &Gpu) -> TestResult<Self> {
        let camera = Camera::orthographic(Vec3::Z * 100.0, Vec3::ZERO, EDGE as f32);
        let (scene, view) = (Scene::new(gpu)?, View::new(gpu, [EDGE; 2])?);
        Ok(Self { gpu: gpu.clone(), scene, view, storage: Storage::Buffer, camera })
    }

    /// Starts again with an empty scene.
    pub fn clear(&mut self) -> TestResult {
        self.scene = Scene::new(&self.gpu)?;
        Ok(())
    }

    pub fn batch<T: Instance>(&mut self, model: ModelId, instances: &[T]) -> TestResult<Batch<T>> {
        Ok(self.scene.add_batch_in(self.storage, model, instances)?)
    }

    /// A batch of a new model, made of one mesh and one material.
    pub fn shapes<T: Instance>(
        &mut self,
        mesh: &Mesh,
        material: Material,
        instances: &[T],
    ) -> TestResult<Batch<T>> {
        let material = self.scene.add_material(material)?;
        let model = self.scene.add_parts(&[(mesh, material)])?;
        self.batch(model, instances)
    }

    /// A model of one white mesh, exactly as it is, with no levels of detail.
    pub fn exact(&mut self, mesh: &Mesh) -> TestResult<ModelId> {
        let white = self.paint([255; 4])?;
        Ok(self.scene.add_levels(&[LevelOfDetail { error: 0.0, parts: vec![(mesh, white)] }])?)
    }

    pub fn quads<T: Instance>(
        &mut self,
        material: Material,
        instances: &[T],
    ) -> TestResult<Batch<T>> {
        let batch = self.batch(ModelId::QUAD, instances)?;
        self.scene.batch_mut(batch)?.material = self.scene.add_material(material)?;
        Ok(batch)
    }

    pub fn paint(&mut self, color: [u8; 4]) -> TestResult<MaterialId> {
        Ok(self.scene.add_material(flat(color))?)
    }

    /// Draws a frame, and returns its picture.
    pub fn shoot(&mut self) -> TestResult<Image> {
        self.measure()?;
        Ok(self.view.read()?)
    }

    /// Draws a frame, and returns its statistics.
    pub fn measure(&mut self) -> TestResult<Statistics> {
        let mut commands = self.gpu.commands()?;
        self.view.render(&mut commands, &self.scene, &self.camera)?;
        let statistics = self.view.statistics(&mut commands)?;
        commands.submit()?;
        Ok(statistics.wait()?)
    }

    /// A picture by hardware, and one by compute.
    pub fn shoot_both(&mut self) -> TestResult<[Image; 2]> {
        let [hardware, compute] = RASTERISERS.map(|raster| {
            self.view.settings.raster = raster;
            self.shoot()
        });
        Ok([hardware?, compute?])
    }
}

/// An unlit material that gives exactly this pixel.
pub fn flat(color: [u8; 4]) -> Material {
    Material::unlit(crate::picture::decode(color))
}

/// A model that brings an unlit material and its texture, as a file would.
pub fn textured(mesh: Mesh, image: Image) -> Model {
    let texture = TextureRef {
        image: 0,
        wrap: Default::default(),
        nearest: false,
        transform: Default::default(),
    };
    let material = MaterialData { texture: Some(texture), unlit: true, ..Default::default() };
    Model {
        parts: vec![Part { mesh, material: 0 }],
        materials: vec![material],
        images: vec![image],
        ..Model::default()
    }
}

/// An instance that can name its own model, material and texture.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Tile {
    pub position: Vec3,
    pub size: f32,
    pub model: ModelId,
    pub material: MaterialId,
    pub cell: TextureId,
}
instance_layout!(Tile {
    position: Position,
    size: UniformScale,
    model: Model,
    material: Material,
    cell: Cell
});

impl Tile {
    pub fn at(x: f32, y: f32, z: f32, size: f32) -> Self {
        Self { position: vec3(x, y, z), size, ..Self::zeroed() }
    }
}

/// An unturned square or cube of edge `size`.
pub fn at(x: f32, y: f32, z: f32, size: f32) -> Transform {
    Transform::new(vec3(x, y, z), Quat::IDENTITY, Vec3::splat(size))
}

/// A point within the cube of edge `edge` around the origin.
pub fn scatter(random: &mut fastrand::Rng, edge: f32) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) - 0.5) * edge
}

/// Transforms of every turn and mirroring, with sizes up to `size`, in a cube of edge `edge`.
pub fn jumble(seed: u64, count: usize, edge: f32, size: f32) -> Vec<Transform> {
    let random = &mut fastrand::Rng::with_seed(seed);
    let one = |_| {
        let turn =
            Quat::from_vec4(Vec4::from((scatter(random, 2.0), random.f32() - 0.5))).normalize();
        let scale = scatter(random, 1.0);
        Transform::new(
            scatter(random, edge),
            turn,
            (scale + 0.5 * scale.signum()) * size * random.f32().powi(2),
        )
    };
    (0..count).map(one).collect()
}

pub fn matrix_of(transform: &Transform) -> Mat4 {
    Mat4::from_scale_rotation_translation(
        transform.scale,
        Quat::from_array(transform.rotation),
        transform.position,
    )
}

/// Where the ray through a pixel's centre meets the plane y = 0.
pub fn ground_under(studio: &Studio, x: u32, y: u32) -> Vec3 {
    let [width, height] = studio.view.size().map(f64::from);
    let (x, y) =
        ((f64::from(x) + 0.5) / width * 2.0 - 1.0, 1.0 - (f64::from(y) + 0.5) / height * 2.0);
    let to_world = studio.camera.world_to_clip(studio.view.size()).inverse();
    let [near, far] = [1.0, 0.5].map(|depth| to_world.project_point3((x, y, depth).into()));
    near.lerp(far, near.y / (near.y - far.y)).as_vec3()
}
