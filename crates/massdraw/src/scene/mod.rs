//! What there is to draw.

mod atlas;
mod batch;
mod batches;
mod chunks;
mod clusters;
mod edits;
mod geometry;
mod lights;
mod looks;
mod materials;
mod models;
mod named;
mod patches;
mod plan;
mod prepare;
mod removal;
mod slots;
mod store;
mod vertices;
mod waiting;

use std::collections::BTreeMap;

use parking_lot::Mutex;

pub use self::atlas::TextureOptions;
pub use self::batch::{BatchSettings, Facing, Order};
pub use self::batches::Piece;
pub(crate) use self::chunks::{Chunk, Slice};
pub use self::geometry::LevelOfDetail;
pub(crate) use self::materials::GroupKey;
pub(crate) use self::plan::{Group, Member, Plan};
pub(crate) use self::prepare::Ready;
pub use self::store::Storage;
use crate::custom::Shaders;
use crate::roster::Roster;
use crate::{BatchId, Buffer, Gpu, Light, MaterialId, PointLight, Result};

/// Models, materials, and batches of instances, all on the GPU. Any number of views can draw it.
pub struct Scene {
    /// The sun, the sky and the fog.
    pub light: Light,
    /// The time that clips and custom materials see, in seconds.
    pub time: f32,
    gpu: Gpu,
    geometry: geometry::Geometry,
    atlases: atlas::Atlases,
    materials: Roster<MaterialId, materials::MaterialEntry>,
    usage: removal::Usage,
    pub(crate) point_lights: Option<Buffer<PointLight>>,
    quality_level: usize,
    pub(crate) shaders: Shaders,
    batches: BTreeMap<BatchId, batch::BatchEntry>,
    waiting: Mutex<waiting::Waiting>,
    /// Rises with every change through `&mut self` that can alter what is drawn where.
    pub(crate) revision: u64,
    /// Rises when the bounds of instances change without the instances.
    shapes: u64,
    instance_bytes: u64,
    prepared: Mutex<prepare::Prepared>,
}

impl Scene {
    /// An empty scene. Fails, naming what is lacking, on a device that cannot draw one.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let features = gpu.adapter().features;
        gpu.require(&[
            (features.int64, "shaderInt64"),
            (features.fragment_stores, "fragmentStoresAndAtomics"),
            (features.multi_draw_indirect, "multiDrawIndirect, drawIndirectFirstInstance, fullDrawIndexUint32 and shaderDrawParameters"),
        ])?;
        Ok(Self {
            light: Light::default(),
            time: 0.0,
            gpu: gpu.clone(),
            geometry: geometry::Geometry::new(gpu)?,
            atlases: atlas::Atlases::new(gpu)?,
            materials: Roster::default(),
            usage: removal::Usage::default(),
            point_lights: None,
            quality_level: 0,
            shaders: Shaders::default(),
            batches: BTreeMap::new(),
            waiting: Mutex::default(),
            revision: 0,
            shapes: 0,
            instance_bytes: 0,
            prepared: Mutex::new(prepare::Prepared::new(gpu)?),
        })
    }

    /// The GPU that holds the scene.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// All the bytes that the scene has ever sent to the GPU.
    pub fn bytes_uploaded(&self) -> u64 {
        self.bytes_uploaded_with(&self.prepared.lock())
    }

    fn bytes_uploaded_with(&self, prepared: &prepare::Prepared) -> u64 {
        self.instance_bytes
            + self.geometry.bytes_uploaded()
            + self.atlases.bytes_uploaded()
            + prepared.bytes_uploaded()
    }

    fn replan(&mut self) {
        self.revision += 1;
        self.prepared.get_mut().plan = None;
    }

    fn reshape(&mut self) {
        self.shapes += 1;
        self.replan();
    }
}

fn sorted_set<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.dedup();
    values
}
