//! A scene on the CPU, and the picture that it must give.

use std::collections::BTreeMap;

use massdraw::glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use massdraw::gpgpu::Kernel;
use massdraw::{Batch, BatchId, Handle, Image, MaterialId, ModelId, Storage, TextureId};

use crate::picture::{BLACK, pixel};
use crate::studio::Tile;

/// Everything is flat and unlit, has its edges between pixels, and has a depth of its own.
#[derive(Default)]
pub struct Twin {
    /// Each is of one colour.
    pub textures: BTreeMap<TextureId, Vec4>,
    pub materials: BTreeMap<MaterialId, (Vec4, TextureId)>,
    /// A model is a stack of bars, each one unit high, with a width and a material.
    pub models: BTreeMap<ModelId, Vec<(f32, MaterialId)>>,
    pub batches: Vec<TwinBatch>,
    pub static_batches: Vec<(BatchId, Vec<Tile>)>,
}

pub struct TwinBatch {
    pub id: Batch<Tile>,
    pub storage: Storage,
    pub model: ModelId,
    pub material: MaterialId,
    pub layers: u32,
    pub origin: Vec3,
    pub places: Vec<Place>,
    pub kernel: Option<Kernel>,
}

pub struct Place {
    pub tile: Tile,
    /// `None` once it is removed.
    pub handle: Option<Handle<Tile>>,
    pub hidden: bool,
}

#[derive(Clone, Copy)]
struct Sample {
    depth: f32,
    color: Vec4,
    owner: (BatchId, usize),
}

/// What a view must show.
pub struct Painting {
    size: [u32; 2],
    samples: Vec<Option<Sample>>,
}

impl Painting {
    pub fn picture(&self) -> Image {
        let color = |x, y| self.at([x, y]).map_or(BLACK, |it| pixel(it.color.xyz()));
        Image::from_fn(self.size, color)
    }

    pub fn owner(&self, pixel: [u32; 2]) -> Option<(BatchId, usize)> {
        self.at(pixel).map(|it| it.owner)
    }

    fn at(&self, [x, y]: [u32; 2]) -> Option<Sample> {
        self.samples[(y * self.size[0] + x) as usize]
    }

    /// The bar's centre is relative to the picture's, with y up.
    fn add_bar(&mut self, center: Vec2, size: Vec2, sample: Sample) {
        let extent = UVec2::from(self.size).as_vec2();
        let center = extent / 2.0 + center * Vec2::new(1.0, -1.0);
        let [low, high] = [-0.5, 0.5].map(|it| (center + it * size).min(extent).as_uvec2());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let nearest = &mut self.samples[(y * self.size[0] + x) as usize];
            if nearest.is_none_or(|it| it.depth < sample.depth) {
                *nearest = Some(sample);
            }
        }
    }
}

impl Twin {
    /// The view from above `center`, at one pixel to a unit.
    pub fn paint(&self, size: [u32; 2], center: Vec2, layers: u32) -> Painting {
        let mut painting = Painting { size, samples: vec![None; (size[0] * size[1]) as usize] };
        let mut draw = |tile: Tile, (model, material), origin: Vec3, owner| {
            let known =
                |id: &MaterialId| *id != MaterialId::NONE && self.materials.contains_key(id);
            let bars = self.models.get(&tile.model).or(self.models.get(&model));
            for (row, &(width, own)) in bars.into_iter().flatten().enumerate() {
                let material = [tile.material, material].into_iter().find(known).unwrap_or(own);
                let (color, texture) = self.materials[&material];
                let texel = self.textures.get(&tile.cell).or(self.textures.get(&texture));
                let color = color * texel.copied().unwrap_or(Vec4::ONE);
                let at = tile.position + origin + Vec3::Y * row as f32 * tile.size;
                let sample = Sample { depth: at.z, color, owner };
                painting.add_bar(at.truncate() - center, Vec2::new(width, 1.0) * tile.size, sample);
            }
        };
        for batch in self.batches.iter().filter(|batch| batch.layers & layers != 0) {
            for (index, place) in batch.places.iter().enumerate() {
                if place.handle.is_some() && !place.hidden {
                    let usual = (batch.model, batch.material);
                    draw(place.tile, usual, batch.origin, (batch.id.into(), index));
                }
            }
        }
        for (batch, tiles) in self.static_batches.iter().filter(|_| layers & 1 != 0) {
            for (index, &tile) in tiles.iter().enumerate() {
                draw(tile, (ModelId::QUAD, MaterialId::NONE), Vec3::ZERO, (*batch, index));
            }
        }
        painting
    }

    pub fn uses_model(&self, id: ModelId) -> bool {
        self.batches.iter().any(|batch| batch.model == id)
    }

    pub fn uses_material(&self, id: MaterialId) -> bool {
        self.batches.iter().any(|batch| batch.material == id)
            || self.models.values().flatten().any(|bar| bar.1 == id)
            || self.static_batches.iter().flat_map(|it| &it.1).any(|tile| tile.material == id)
    }

    pub fn uses_texture(&self, id: TextureId) -> bool {
        self.materials.values().any(|material| material.1 == id)
    }
}
