//! The scenes. They use only what users can call.

use bytemuck::{Pod, Zeroable};
use massdraw::glam::{Quat, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use massdraw::gpgpu::ComputeShader;
use massdraw::{
    Batch, Blend, Camera, Commands, Facing, Image, Material, MaterialId, Mesh, ModelId, Order, Pose,
};
use massdraw::{Buffer, PointLight, Scene, Sprite, Storage, TextureOptions, instance_layout};

use crate::Result;

type Update = Box<dyn FnMut(&mut Commands, &mut Scene) -> Result>;

/// How a scene is seen, and what happens in each frame.
pub struct Script {
    pub camera: Camera,
    pub update: Update,
}

pub struct Benchmark {
    pub name: &'static str,
    pub counts: &'static [usize],
    pub build: fn(&mut Scene, Storage, usize) -> Result<Script>,
}

const MILLION: usize = 1_000_000;

pub const SCENES: &[Benchmark] = &[
    Benchmark { name: "cloud", counts: &[1 << 20, 1000 * MILLION], build: still_cubes },
    Benchmark {
        name: "cloud-moving",
        counts: &[1 << 14, 1 << 20, 1 << 24, 100 * MILLION],
        build: moving_cubes,
    },
    Benchmark { name: "cloud-cpu", counts: &[MILLION], build: cubes_moved_by_the_cpu },
    Benchmark { name: "edits", counts: &[16_000, 16 * MILLION], build: scattered_edits },
    Benchmark { name: "out-of-view", counts: &[MILLION, 10 * MILLION], build: mostly_out_of_view },
    Benchmark { name: "unhidden", counts: &[1 << 18], build: nothing_hidden },
    Benchmark { name: "variety", counts: &[MILLION], build: thousand_meshes_and_materials },
    Benchmark { name: "large", counts: &[1000], build: large_meshes },
    Benchmark { name: "model", counts: &[MILLION], build: real_model },
    Benchmark {
        name: "sprites",
        counts: &[MILLION],
        build: |it, storage, count| sprites(it, storage, count, Material::sprite()),
    },
    Benchmark {
        name: "sprites-blended",
        counts: &[MILLION],
        build: |it, storage, count| {
            sprites(it, storage, count, Material::sprite().blended(Blend::ALPHA))
        },
    },
    Benchmark { name: "lights", counts: &[MILLION], build: thousand_lights },
    Benchmark { name: "points", counts: &[20 * MILLION], build: additive_points },
];

/// A batch of this many positions fits one binding on any GPU worth timing.
const LARGEST_BATCH: usize = 1 << 27;

/// The cloud: points uniform in a box of edge 3 x cbrt(count), seen from 1.4 edges away.
#[derive(Clone, Copy)]
struct Cloud(f32);

impl Cloud {
    fn of(count: usize) -> Self {
        Self(3.0 * (count as f32).cbrt())
    }

    fn point(self, index: usize) -> Vec3 {
        let random = &mut random_for(index);
        (vec3(random.f32(), random.f32(), random.f32()) - 0.5) * self.0
    }

    fn camera(self) -> Camera {
        Camera::perspective(Vec3::Z * 1.4 * self.0, Vec3::ZERO)
    }

    fn fill(
        self,
        scene: &mut Scene,
        storage: Storage,
        model: ModelId,
        count: usize,
    ) -> Result<Vec<Batch<Vec3>>> {
        let add = |first| {
            scene.add_batch_with(storage, model, LARGEST_BATCH.min(count - first), |index| {
                self.point(first + index)
            })
        };
        Ok((0..count).step_by(LARGEST_BATCH).map(add).collect::<massdraw::Result<_>>()?)
    }
}

fn random_for(index: usize) -> fastrand::Rng {
    fastrand::Rng::with_seed((index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

fn still(camera: Camera) -> Result<Script> {
    Ok(Script { camera, update: Box::new(|_, _| Ok(())) })
}

/// Moves each instance, which starts with x and y, as y = y0 + sin(x / 10 + t).
fn waves<T: Pod>(scene: &Scene, storage: Storage, batches: &[Batch<T>]) -> Result<Update> {
    let options = storage.kernel_options().define("INSTANCE_WORDS", size_of::<T>() / 4);
    let shader = ComputeShader::from_source_with(
        scene.gpu(),
        "waves.compute",
        include_str!("waves.compute"),
        &options,
    )?;
    let mut kernels = Vec::new();
    for &batch in batches {
        let mut kernel = shader.kernel("Wave")?;
        kernel.set_buffer("Instances", scene.instances(batch)?)?;
        kernels.push((kernel, scene.batch_len(batch)?));
    }
    Ok(Box::new(move |commands, scene| {
        for (kernel, len) in &mut kernels {
            kernel
                .set("Times", vec2(scene.time - 1.0 / 60.0, scene.time))?
                .dispatch_threads(commands, *len)?;
        }
        Ok(())
    }))
}

fn cubes(scene: &mut Scene, storage: Storage, count: usize) -> Result<Vec<Batch<Vec3>>> {
    let cube = scene.add_mesh(&Mesh::cube())?;
    Cloud::of(count).fill(scene, storage, cube, count)
}

fn still_cubes(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    cubes(scene, storage, count)?;
    still(Cloud::of(count).camera())
}

fn moving_cubes(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let batches = cubes(scene, storage, count)?;
    Ok(Script { camera: Cloud::of(count).camera(), update: waves(scene, storage, &batches)? })
}

/// The moving cloud, among a thousand point lights of which about four reach each cube.
fn thousand_lights(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let cloud = Cloud::of(count);
    let light = |index| {
        PointLight::new(
            cloud.point(count + index),
            (Cloud(1.0).point(index) + 0.5) * cloud.0,
            0.1 * cloud.0,
        )
    };
    let lights: Vec<_> = (0..1000).map(light).collect();
    scene.set_point_lights(Some(&Buffer::from_slice(scene.gpu(), &lights)?))?;
    moving_cubes(scene, storage, count)
}

fn cubes_moved_by_the_cpu(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cloud, batch) = (Cloud::of(count), cubes(scene, storage, count)?[0]);
    let start: Vec<_> = (0..count).map(|index| cloud.point(index)).collect();
    let update = move |_: &mut Commands, scene: &mut Scene| {
        let time = scene.time;
        Ok(scene
            .fill(batch, |index| start[index] + Vec3::Y * (start[index].x / 10.0 + time).sin())?)
    };
    Ok(Script { camera: cloud.camera(), update: Box::new(update) })
}

/// A thousand edits a frame. No view draws the batch, so the edits are all that can differ.
fn scattered_edits(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (mut random, batch) = (random_for(1), cubes(scene, storage, count)?[0]);
    scene.batch_mut(batch)?.layers = 0;
    let update = move |_: &mut Commands, scene: &mut Scene| {
        (0..1000).try_for_each(|_| {
            Ok(scene.set(scene.handle(batch, random.usize(..count))?, Vec3::ZERO)?)
        })
    };
    Ok(Script { camera: Cloud::of(count).camera(), update: Box::new(update) })
}

/// A million in view, and the rest behind the camera, all shuffled in one batch.
fn mostly_out_of_view(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cloud, cube, clouds) =
        (Cloud::of(MILLION), scene.add_mesh(&Mesh::cube())?, count.div_ceil(MILLION));
    scene.add_batch_with(storage, cube, count, |index| {
        cloud.point(index / clouds) + Vec3::Z * 2.0 * cloud.0 * (index % clouds) as f32
    })?;
    still(cloud.camera())
}

/// A wall of cubes with gaps between them.
fn nothing_hidden(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cube, side) = (scene.add_mesh(&Mesh::cube())?, count.isqrt());
    let place = |index: usize| {
        (vec2((index % side) as f32, (index / side) as f32) - side as f32 / 2.0) * vec2(2.4, 1.4)
    };
    let batch = scene.add_batch_with(storage, cube, count, |index| place(index).extend(0.0))?;
    let camera = Camera::perspective(Vec3::Z * 1.25 * side as f32, Vec3::ZERO);
    Ok(Script { camera, update: waves(scene, storage, &[batch])? })
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Varied {
    position: Vec3,
    model: ModelId,
    material: MaterialId,
}
instance_layout!(Varied { position: Position, model: Model, material: Material });

fn thousand_meshes_and_materials(
    scene: &mut Scene,
    storage: Storage,
    count: usize,
) -> Result<Script> {
    let (cloud, mut kinds) = (Cloud::of(count), Vec::new());
    for index in 0..1000 {
        let traits = Cloud(1.0).point(index) + 0.5;
        let shape = if index % 2 == 0 { Mesh::cube() } else { Mesh::sphere(3 + index as u32 % 5) };
        let mesh = shape.transformed(massdraw::glam::Mat4::from_scale(traits + 0.5));
        kinds
            .push((scene.add_mesh(&mesh)?, scene.add_material(Material::lit(traits.extend(1.0)))?));
    }
    let make = |index| Varied {
        position: cloud.point(index),
        model: kinds[index % 1000].0,
        material: kinds[index / 1000 % 1000].1,
    };
    let batch = scene.add_batch_with(storage, ModelId::NONE, count, make)?;
    Ok(Script { camera: cloud.camera(), update: waves(scene, storage, &[batch])? })
}

fn large_meshes(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cloud, sphere) = (Cloud::of(count), scene.add_mesh(&Mesh::sphere(64))?);
    scene.add_batch_with(storage, sphere, count, |index| {
        Pose::new(cloud.point(index), Quat::IDENTITY, 4.0)
    })?;
    still(Camera::perspective(Vec3::Z * 0.75 * cloud.0, Vec3::ZERO))
}

/// A moving cloud of the model that `MASSDRAW_BENCH_MODEL` names, or of a dense sphere.
fn real_model(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let model = match std::env::var_os("MASSDRAW_BENCH_MODEL") {
        Some(path) => scene.load_model(path)?,
        None => scene.add_mesh(&Mesh::sphere(64))?,
    };
    let ((low, high), batches) =
        (scene.bounds(model)?, Cloud::of(count).fill(scene, storage, model, count)?);
    for &batch in &batches {
        scene.batch_mut(batch)?.mesh_transform =
            massdraw::glam::Mat4::from_scale(Vec3::splat(1.5 / (high - low).max_element()));
    }
    Ok(Script { camera: Cloud::of(count).camera(), update: waves(scene, storage, &batches)? })
}

/// Moving discs eight pixels wide, of 16 pictures, in eight layers.
fn sprites(
    scene: &mut Scene,
    storage: Storage,
    count: usize,
    material: Material,
) -> Result<Script> {
    let mut cells = Vec::new();
    for shade in 0..16 {
        let inside = |x, y| (vec2(x as f32, y as f32) - 15.5).length() < 15.0;
        let disc = Image::from_fn([32, 32], |x, y| {
            [shade * 16, 8 * x as u8, 8 * y as u8, if inside(x, y) { 200 } else { 0 }]
        });
        cells.push(scene.add_texture(&disc, TextureOptions::sprite())?);
    }
    let make = |index: usize| Sprite {
        layer: index as i32 % 8,
        ..Sprite::new(
            cells[index / 8 % 16],
            (Cloud(1.0).point(index).truncate() + 0.5) * vec2(1920.0, 1080.0),
            Vec2::splat(8.0),
        )
    };
    let (batch, material) =
        (scene.add_batch_with(storage, ModelId::QUAD, count, make)?, scene.add_material(material)?);
    let settings = scene.batch_mut(batch)?;
    (settings.material, settings.order) = (material, Order::ByKey);
    Ok(Script { camera: Camera::pixels(), update: waves(scene, storage, &[batch])? })
}

fn additive_points(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let glow: Vec4 = vec4(1.0, 0.5, 0.2, 0.02);
    let material = scene.add_material(Material::unlit(glow).blended(Blend::ADDITIVE))?;
    let batches = Cloud::of(count).fill(scene, storage, ModelId::QUAD, count)?;
    for &batch in &batches {
        let settings = scene.batch_mut(batch)?;
        (settings.material, settings.facing) = (material, Facing::Point(1.0));
    }
    Ok(Script { camera: Cloud::of(count).camera(), update: waves(scene, storage, &batches)? })
}
