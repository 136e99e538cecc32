//! Random changes, each made to a scene and to its twin.

use fastrand::Rng;
use massdraw::glam::{Mat4, Quat, Vec3, Vec4, vec3};
use massdraw::gpgpu::ComputeShader;
use massdraw::{
    Blend, Buffer, Error, Gpu, Handle, LevelOfDetail, Material, MaterialId, Mesh, ModelId,
};
use massdraw::{Piece, Scene, Storage, TextureId, TextureOptions};

use super::twin::{Place, Twin, TwinBatch};
use crate::common::TestResult;
use crate::picture::{WHITE, decode, plain};
use crate::studio::{Tile, flat};

/// Mirrors each tile's position left to right.
const MIRROR: &str = "#version 460
    #define INSTANCE_WORDS 7
    #include \"massdraw/instances.glsl\"
    layout(local_size_x = 1) in;
    void main() {
        uint i = gl_GlobalInvocationID.x;
        storeScaled(i, loadScaled(i) * vec4(-1.0, 1.0, 1.0, 1.0));
    }";

type Edit = fn(&mut Editor) -> TestResult;

/// The first few leave clusters in place.
pub const EDITS: [(&str, Edit); 16] = [
    ("set", Editor::set),
    ("hide", Editor::hide),
    ("remove", Editor::remove),
    ("use a stale handle", Editor::use_stale_handle),
    ("add", Editor::add),
    ("extend", Editor::extend),
    ("write", Editor::write),
    ("add a batch", Editor::add_batch),
    ("remove a batch", Editor::remove_batch),
    ("change a batch", Editor::change_batch),
    ("bind a kernel", Editor::toggle_kernel),
    ("add a static batch", Editor::add_static_batch),
    ("add a model", Editor::add_model),
    ("add or set a material", Editor::put_material),
    ("add a texture", Editor::add_texture),
    ("remove an asset", Editor::remove_asset),
];
pub const GENTLE_EDITS: usize = 4;

pub struct Editor {
    pub random: Rng,
    pub scene: Scene,
    pub twin: Twin,
    stale: Vec<Handle<Tile>>,
    depths: u16,
}

/// One of `ids`, or now and then `NONE`.
fn any_of<'a, I: Copy + Default + 'a>(
    random: &mut Rng,
    ids: impl ExactSizeIterator<Item = &'a I>,
) -> I {
    let number = random.usize(..=ids.len());
    ids.copied().nth(number).unwrap_or_default()
}

impl Editor {
    pub fn new(gpu: &Gpu, seed: u64) -> TestResult<Self> {
        let (mut scene, mut twin) = (Scene::new(gpu)?, Twin::default());
        scene.set_material(MaterialId::NONE, flat(WHITE))?;
        twin.materials.insert(MaterialId::NONE, (Vec4::ONE, TextureId::NONE));
        twin.models.insert(ModelId::QUAD, vec![(1.0, MaterialId::NONE)]);
        let mut it =
            Self { random: Rng::with_seed(seed), scene, twin, stale: Vec::new(), depths: 0 };
        for start in [Self::add_texture, Self::put_material, Self::add_model, Self::add_batch] {
            start(&mut it)?;
        }
        Ok(it)
    }

    /// Adds, far out of view, one of each thing that shaders are specialised for, so that the scene
    /// compiles them once. Further data textures are then read from copies.
    pub fn anchor(&mut self) -> TestResult {
        let far = Tile::at(0.0, 1e4, 0.0, 1.0);
        for _ in 0..3 {
            let batch = self.scene.add_batch_in(Storage::Texture, ModelId::QUAD, &[far])?;
            self.scene.set_hidden(self.scene.handle(batch, 0)?, true)?;
            self.scene.set_count(batch, Some(&Buffer::from_slice(self.scene.gpu(), &[1])?))?;
        }
        let (mesh, transform) = (&Mesh::quad(), Mat4::from_translation(far.position));
        self.scene.add_static_batch(&[Piece { mesh, material: MaterialId::NONE, transform }])?;
        Ok(())
    }

    fn any_batch(&mut self) -> Option<usize> {
        self.random.choice(0..self.twin.batches.len())
    }

    /// Waits for the GPU, and compares every instance.
    pub fn check_instances(&self) -> TestResult {
        for batch in &self.twin.batches {
            let wanted: Vec<_> = batch.places.iter().map(|place| place.tile).collect();
            assert!(self.scene.read(batch.id)? == wanted, "the instances of {:?}", batch.id);
            let live = batch.places.iter().filter(|place| place.handle.is_some()).count();
            assert_eq!(self.scene.instance_count(batch.id)?, live);
        }
        Ok(())
    }

    fn color(&mut self) -> [u8; 4] {
        [self.random.u8(128..), self.random.u8(64..), self.random.u8(..), 255]
    }

    fn tile(&mut self) -> Tile {
        let Self { random, twin, depths, .. } = self;
        // An odd step visits every depth once, in no order.
        *depths = depths.wrapping_add(40_503);
        let (x, y, z) = (random.i8(-30..30), random.i8(-30..30), f32::from(*depths) / 1024.0);
        Tile {
            model: any_of(random, twin.models.keys()),
            material: any_of(random, twin.materials.keys()),
            cell: any_of(random, twin.textures.keys()),
            ..Tile::at(x.into(), y.into(), z, 2.0 * f32::from(random.u8(1..5)))
        }
    }

    /// Now and then enough for clusters, and for several rows of a data texture.
    fn tiles(&mut self) -> Vec<Tile> {
        let (near, far) = (self.random.usize(..20), self.random.choice([0, 0, 0, 100, 4500]));
        let mut tiles: Vec<_> = (0..near).map(|_| self.tile()).collect();
        tiles.extend((0..far.unwrap_or(0)).map(|it| Tile::at(500.0 + it as f32, 0.0, 0.0, 2.0)));
        self.random.shuffle(&mut tiles);
        tiles
    }

    fn any_instance(&mut self) -> Option<(usize, Handle<Tile>)> {
        let batch = self.any_batch()?;
        Some((batch, self.random.choice(&self.twin.batches[batch].places)?.handle?))
    }

    fn set(&mut self) -> TestResult {
        let Some((batch, handle)) = self.any_instance() else { return Ok(()) };
        // The last of several edits counts.
        for _ in 0..self.random.u8(1..3) {
            let tile = self.tile();
            self.twin.batches[batch].places[handle.index()].tile = tile;
            self.scene.set(handle, tile)?;
        }
        Ok(())
    }

    fn hide(&mut self) -> TestResult {
        let Some((batch, handle)) = self.any_instance() else { return Ok(()) };
        let hidden = &mut self.twin.batches[batch].places[handle.index()].hidden;
        *hidden = !*hidden;
        Ok(self.scene.set_hidden(handle, *hidden)?)
    }

    fn remove(&mut self) -> TestResult {
        let Some((batch, handle)) = self.any_instance() else { return Ok(()) };
        self.stale.extend(self.twin.batches[batch].places[handle.index()].handle.take());
        Ok(self.scene.remove(handle)?)
    }

    fn use_stale_handle(&mut self) -> TestResult {
        let Some(&handle) = self.random.choice(&self.stale) else { return Ok(()) };
        let (tile, scene) = (self.tile(), &mut self.scene);
        for result in
            [scene.set(handle, tile), scene.set_hidden(handle, false), scene.remove(handle)]
        {
            assert!(matches!(result, Err(Error::StaleHandle | Error::UnknownBatch)), "{result:?}");
        }
        Ok(())
    }

    fn add(&mut self) -> TestResult {
        let (Some(batch), tile) = (self.any_batch(), self.tile()) else { return Ok(()) };
        let TwinBatch { id, places, .. } = &mut self.twin.batches[batch];
        let handle = self.scene.add(*id, tile)?;
        let place = Place { tile, handle: Some(handle), hidden: false };
        if places.iter().any(|place| place.handle.is_none()) {
            assert!(std::mem::replace(&mut places[handle.index()], place).handle.is_none());
        } else {
            places.push(place);
        }
        Ok(())
    }

    fn extend(&mut self) -> TestResult {
        let (Some(batch), tiles) = (self.any_batch(), self.tiles()) else { return Ok(()) };
        self.scene.extend(self.twin.batches[batch].id, &tiles)?;
        self.append_to_twin(batch, tiles)
    }

    fn append_to_twin(&mut self, batch: usize, tiles: Vec<Tile>) -> TestResult {
        let TwinBatch { id, places, .. } = &mut self.twin.batches[batch];
        for tile in tiles {
            let handle = Some(self.scene.handle(*id, places.len())?);
            places.push(Place { tile, handle, hidden: false });
        }
        Ok(())
    }

    fn write(&mut self) -> TestResult {
        let (Some(batch), tiles) = (self.any_batch(), self.tiles()) else { return Ok(()) };
        let TwinBatch { id, places, .. } = &mut self.twin.batches[batch];
        let first = self.random.usize(..=places.len().saturating_sub(tiles.len()));
        let result = self.scene.write(*id, first, &tiles);
        let Some(places) = places.get_mut(first..first + tiles.len()) else {
            assert!(matches!(result, Err(Error::NoSuchInstance { .. })));
            return Ok(());
        };
        places.iter_mut().zip(tiles).for_each(|(place, tile)| place.tile = tile);
        Ok(result?)
    }

    fn add_batch(&mut self) -> TestResult {
        let storage = if self.random.bool() { Storage::Buffer } else { Storage::Texture };
        let (model, tiles) = (any_of(&mut self.random, self.twin.models.keys()), self.tiles());
        let id = self.scene.add_batch_in(storage, model, &tiles)?;
        let (material, origin, places) = (MaterialId::NONE, Vec3::ZERO, Vec::new());
        let batch =
            TwinBatch { id, storage, model, material, layers: 1, origin, places, kernel: None };
        self.twin.batches.push(batch);
        self.append_to_twin(self.twin.batches.len() - 1, tiles)
    }

    fn remove_batch(&mut self) -> TestResult {
        if let Some(number) = self.any_batch().filter(|&it| it > 0) {
            let batch = self.twin.batches.remove(number);
            self.stale.extend(batch.places.first().and_then(|place| place.handle));
            self.scene.remove_batch(batch.id)?;
        }
        Ok(())
    }

    fn change_batch(&mut self) -> TestResult {
        let Some(batch) = self.any_batch() else { return Ok(()) };
        let (random, batch) = (&mut self.random, &mut self.twin.batches[batch]);
        batch.model = any_of(random, self.twin.models.keys());
        batch.material = any_of(random, self.twin.materials.keys());
        batch.layers = random.u32(1..4);
        batch.origin = vec3(random.i8(-9..9).into(), random.i8(-9..9).into(), 0.0);
        let settings = self.scene.batch_mut(batch.id)?;
        (settings.model, settings.material) = (batch.model, batch.material);
        (settings.layers, settings.origin) = (batch.layers, batch.origin.as_dvec3());
        Ok(())
    }

    fn toggle_kernel(&mut self) -> TestResult {
        let Some(batch) = self.any_batch() else { return Ok(()) };
        let batch = &mut self.twin.batches[batch];
        if batch.kernel.take().is_none() {
            let (gpu, options) = (self.scene.gpu(), batch.storage.kernel_options());
            let shader = ComputeShader::from_source_with(gpu, "mirror.comp", MIRROR, &options)?;
            let kernel = batch.kernel.insert(shader.kernel("main")?);
            kernel.set_buffer("Instances", self.scene.instances(batch.id)?)?;
        }
        Ok(())
    }

    /// It replaces the last one.
    fn add_static_batch(&mut self) -> TestResult {
        let bare = |tile: Tile| Tile { model: ModelId::NONE, cell: TextureId::NONE, ..tile };
        let tiles: Vec<_> = (0..self.random.usize(..4)).map(|_| bare(self.tile())).collect();
        let mesh = &Mesh::quad();
        let pieces = tiles.iter().map(|&Tile { position, size, material, .. }| {
            let transform =
                Mat4::from_scale_rotation_translation(Vec3::splat(size), Quat::IDENTITY, position);
            Piece { mesh, material, transform }
        });
        let batch = self.scene.add_static_batch(&pieces.collect::<Vec<_>>())?;
        if let Some((last, _)) = self.twin.static_batches.pop() {
            self.scene.remove_batch(last)?;
        }
        self.twin.static_batches.push((batch, tiles));
        Ok(())
    }

    fn add_model(&mut self) -> TestResult {
        let (random, materials) = (&mut self.random, &self.twin.materials);
        let bars: Vec<_> = (0..random.usize(1..4))
            .map(|_| (f32::from(random.u8(1..4)), any_of(random, materials.keys())))
            .collect();
        let mesh = |(row, &(width, _)): (usize, &(f32, _))| {
            let (plane, spare) = (Mesh::plane(random.u32(1..3)), 300 * random.usize(..2));
            let corners =
                plane.positions.iter().map(|it| vec3(it.x * width, row as f32 - it.z, 0.0));
            // Spare vertices make it too large for dynamic batching.
            Mesh::new(&[corners.collect(), vec![Vec3::ZERO; spare]].concat(), &plane.indices)
        };
        let meshes: Vec<_> = bars.iter().enumerate().map(mesh).collect();
        let parts = meshes.iter().zip(bars.iter().map(|bar| bar.1)).collect();
        let id = self.scene.add_levels(&[LevelOfDetail { error: 0.0, parts }])?;
        self.twin.models.insert(id, bars);
        Ok(())
    }

    /// Glass is sorted and blended, but with an alpha of one it looks as the rest does.
    fn put_material(&mut self) -> TestResult {
        let (color, texture) = (self.color(), any_of(&mut self.random, self.twin.textures.keys()));
        let blend = (self.random.u8(..4) == 0).then_some(Blend::ALPHA);
        let material = Material { texture, blend, double_sided: self.random.bool(), ..flat(color) };
        let mut id = any_of(&mut self.random, self.twin.materials.keys());
        if self.random.bool() {
            id = self.scene.add_material(material)?;
        } else {
            self.scene.set_material(id, material)?;
        }
        self.twin.materials.insert(id, (decode(color), texture));
        Ok(())
    }

    fn add_texture(&mut self) -> TestResult {
        let (edge, color) = (self.random.u32(1..200), self.color());
        let id = self.scene.add_texture(&plain(edge, color), TextureOptions::default())?;
        self.twin.textures.insert(id, decode(color));
        Ok(())
    }

    /// Tries one of each kind. Instances may go on naming it.
    fn remove_asset(&mut self) -> TestResult {
        let Self { random, scene, twin, .. } = self;
        let model = any_of(random, twin.models.keys());
        let stays = [ModelId::NONE, ModelId::QUAD].contains(&model) || twin.uses_model(model);
        assert_eq!(scene.remove_model(model).is_err(), stays);
        twin.models.retain(|id, _| stays || *id != model);

        let material = any_of(random, twin.materials.keys());
        let stays = material == MaterialId::NONE || twin.uses_material(material);
        assert_eq!(scene.remove_material(material).is_err(), stays);
        twin.materials.retain(|id, _| stays || *id != material);

        let texture = any_of(random, twin.textures.keys());
        let stays = texture == TextureId::NONE || twin.uses_texture(texture);
        assert_eq!(scene.remove_texture(texture).is_err(), stays);
        twin.textures.retain(|id, _| stays || *id != texture);
        Ok(())
    }
}
