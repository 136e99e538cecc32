//! A batch: where its instances are, and how they are drawn.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Zeroable;
use glam::{DVec3, Mat4};
use parking_lot::Mutex;

use super::slots::Slots;
use super::store::Store;
use crate::tables::{self, NONE, feature, pass};
use crate::{Buffer, Field, MaterialId, ModelId, Source, TextureId};

/// How a batch is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BatchSettings {
    /// The model of each instance that names none of its own.
    pub model: ModelId,
    /// What replaces the model's materials in each instance that names none of its own.
    pub material: MaterialId,
    /// An affine transform that is applied to the mesh before the instance's.
    pub mesh_transform: Mat4,
    /// An affine transform that is applied after the instance's.
    pub world_transform: Mat4,
    /// Added last, in double precision. For large worlds, with [`Camera::origin`](crate::Camera::origin).
    pub origin: DVec3,
    /// Whether instances turn to the camera.
    pub facing: Facing,
    /// What decides which instance covers which.
    pub order: Order,
    /// A view draws the batch if these bits and [its own](crate::ViewSettings::layers) share one.
    pub layers: u32,
    /// Whether its opaque and cutout parts cast shadows. Points and layered batches never do.
    pub casts_shadows: bool,
}

/// Whether instances turn to the camera.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Facing {
    /// They do not.
    #[default]
    Fixed,
    /// Their x and y are the screen's, and their +z points back at the camera.
    Camera,
    /// They turn around the world's y axis only, as distant trees do.
    Upright,
    /// The model's unit square covers this many whole pixels each way, times the instance's
    /// scale: at least 1 and at most 128.
    Point(f32),
}

/// What decides which instance covers which.
///
/// All batches that are not ordered by depth share one 2D order, in front of everything else: by
/// [`Field::Layer`], then as chosen here, then by batch, then by creation. Later covers earlier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Order {
    /// The distance from the camera.
    #[default]
    ByDepth,
    /// A higher [`Field::SortKey`] covers a lower one.
    ByKey,
    /// A lower y covers a higher one, as in a view from above.
    ByY,
}

pub(super) enum Contents {
    Stored(Store, Slots),
    InPlace(Source),
}

pub(super) struct BatchEntry {
    pub settings: BatchSettings,
    pub contents: Contents,
    pub count: Option<Buffer<u32>>,
    /// Whether its instances stand for models of its own, which are in world space already.
    pub is_static: bool,
    pub lightmap: TextureId,
    /// Rises whenever instances may have moved.
    changes: AtomicU64,
    /// The part of `changes` that small edits make up, and the instances of those since the last look.
    pub small_edits: u64,
    pub edited: Mutex<Vec<u32>>,
}

impl BatchEntry {
    pub fn new(model: ModelId, contents: Contents) -> Self {
        let settings = BatchSettings {
            model,
            material: MaterialId::NONE,
            mesh_transform: Mat4::IDENTITY,
            world_transform: Mat4::IDENTITY,
            origin: DVec3::ZERO,
            facing: Facing::Fixed,
            order: Order::ByDepth,
            layers: 1,
            casts_shadows: true,
        };
        Self {
            settings,
            contents,
            count: None,
            is_static: false,
            lightmap: TextureId::NONE,
            changes: AtomicU64::new(0),
            small_edits: 0,
            edited: Mutex::default(),
        }
    }

    pub fn source(&self) -> &Source {
        match &self.contents {
            Contents::Stored(store, _) => &store.source,
            Contents::InPlace(source) => source,
        }
    }

    pub fn slots(&self) -> Option<&Slots> {
        if let Contents::Stored(_, slots) = &self.contents { Some(slots) } else { None }
    }

    pub fn states(&self) -> Option<&Buffer<u32>> {
        Some(self.slots()?.memory.as_ref()?.buffer())
    }

    /// The rows of a table of `len` that instances can name in `field`.
    pub fn named(&self, field: Field, len: usize) -> Range<usize> {
        match &self.contents {
            _ if !self.source().layout.has(field) => 0..0,
            Contents::Stored(store, _) => store.named.bounds().rows(field, len),
            Contents::InPlace(_) => 0..len,
        }
    }

    pub fn note_change(&self) {
        self.changes.fetch_add(1, Ordering::Relaxed);
    }

    /// Notes a write from the CPU. Up to an instance per cluster, refitting is the cheaper way to follow.
    pub fn note_edit(&mut self, range: Range<usize>) {
        *self.changes.get_mut() += 1;
        let (len, edited) = (self.source().len as usize, self.edited.get_mut());
        if range.end <= len && edited.len() + range.len() <= len / tables::CLUSTER as usize {
            edited.extend(range.start as u32..range.end as u32);
            self.small_edits += 1;
        }
    }

    /// A number that stays the same only while the instances certainly do.
    pub fn stamp(&self) -> u64 {
        let kernels_can_write = match &self.contents {
            Contents::Stored(store, _) => store.slot.is_shared() || self.count.is_some(),
            Contents::InPlace(_) => true,
        };
        // A kernel may also write after this look, so the next one must differ too.
        self.changes.fetch_add(kernels_can_write.into(), Ordering::Relaxed)
    }

    /// Whether an instance can be mirrored, as far as the CPU can tell.
    pub fn can_mirror(&self) -> bool {
        let BatchSettings { mesh_transform, world_transform, facing, .. } = self.settings;
        let scales = [Field::Scale, Field::UniformScale, Field::Size2d, Field::Affine];
        scales.into_iter().any(|field| self.source().layout.has(field))
            || mesh_transform.determinant() < 0.0
            || world_transform.determinant() < 0.0
            || facing != Facing::Fixed
    }

    /// The whole batch as shaders see it, apart from its addresses and its place in the scene.
    pub fn span(&self) -> tables::Span {
        let (settings, source) = (&self.settings, self.source());
        let (origin_high, origin_low) = tables::split(settings.origin);
        let casts = settings.casts_shadows
            && settings.order == Order::ByDepth
            && !matches!(settings.facing, Facing::Point(_));
        let mut span = tables::Span {
            mesh_transform: tables::columns(settings.mesh_transform),
            world_transform: tables::columns(settings.world_transform),
            origin_high,
            origin_low,
            features: tables::flags(&[
                (feature::MESH_TRANSFORM, settings.mesh_transform != Mat4::IDENTITY),
                (feature::WORLD_TRANSFORM, settings.world_transform != Mat4::IDENTITY),
                (feature::BILLBOARD, settings.facing == Facing::Camera),
                (feature::UPRIGHT, settings.facing == Facing::Upright),
                (feature::POINT, matches!(settings.facing, Facing::Point(_))),
                (feature::STATES, self.states().is_some()),
                (feature::COUNTED, self.count.is_some()),
                (feature::LAYERED, settings.order != Order::ByDepth),
                (feature::LAYERED_BY_Y, settings.order == Order::ByY),
                (feature::MERGED, self.is_static),
            ]),
            len: source.len,
            batch_len: source.len,
            model: settings.model.number(),
            material: settings.material.number(),
            layers: settings.layers,
            point_size: if let Facing::Point(pixels) = settings.facing { pixels } else { 0.0 },
            passes: tables::flags(&[
                (pass::COLOR, true),
                (pass::SHADOW, casts && self.lightmap == TextureId::NONE),
                (pass::BAKE, casts && self.is_static),
            ]),
            lightmap: self.lightmap.number(),
            texture: NONE,
            stride: source.stride_words(),
            ..Zeroable::zeroed()
        };
        for (field, offset) in source.layout.fields() {
            span.features |= field.bit();
            span.offsets[field.slot_and_words().0] = offset as u32 / 4;
            if let Field::Custom(words) = field {
                span.custom_words = words.into();
            }
        }
        span
    }
}
