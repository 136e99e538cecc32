//! Masses of lit meshes, most of them placed as a [`Cloud`].

use bench_shared::cloud::{Cloud, SPHERE_DIAMETER, SPHERE_SEGMENTS};
use bench_shared::{random_for, unit_point, wave};
use bytemuck::{Pod, Zeroable};
use massdraw::glam::{Mat4, Quat, Vec3, vec2};
use massdraw::{Batch, Buffer, Camera, Commands, Material, MaterialId, Mesh, ModelId, PointLight};
use massdraw::{Pose, Scene, Storage, instance_layout};

use super::waves::waves;
use super::{Script, camera};
use crate::Result;
use crate::catalogue::MILLION;

/// A batch of this many positions fits one binding on any GPU worth timing.
const LARGEST_BATCH: usize = 1 << 27;

/// Adds a cloud of `count` instances of `model`.
pub fn fill(
    scene: &mut Scene,
    storage: Storage,
    model: ModelId,
    count: usize,
) -> Result<Vec<Batch<Vec3>>> {
    let cloud = Cloud::of(count);
    let add = |first| {
        let len = LARGEST_BATCH.min(count - first);
        scene.add_batch_with(storage, model, len, |index| cloud.point(first + index).into())
    };
    Ok((0..count).step_by(LARGEST_BATCH).map(add).collect::<massdraw::Result<_>>()?)
}

pub fn cubes(scene: &mut Scene, storage: Storage, count: usize) -> Result<Vec<Batch<Vec3>>> {
    let cube = scene.add_mesh(&Mesh::cube())?;
    fill(scene, storage, cube, count)
}

pub fn overview(count: usize) -> Camera {
    camera(Cloud::of(count).overview())
}

pub fn still(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    cubes(scene, storage, count)?;
    Ok(Script::still(overview(count)))
}

/// What the last frame showed no longer quite predicts this one.
pub fn orbited(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let orbit = move |time| camera(Cloud::of(count).orbit(time));
    Ok(Script { camera: Box::new(orbit), ..still(scene, storage, count)? })
}

pub fn moving(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let batches = cubes(scene, storage, count)?;
    Ok(Script::moving(overview(count), waves(scene, storage, &batches)?))
}

/// The moving cloud, among a thousand point lights of which about four reach each cube.
pub fn thousand_lights(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let cloud = Cloud::of(count);
    let light = |index| {
        let color = Vec3::from(unit_point(index)) * cloud.edge;
        PointLight::new(cloud.point(count + index).into(), color, 0.1 * cloud.edge)
    };
    let lights: Vec<_> = (0..1000).map(light).collect();
    scene.set_point_lights(Some(&Buffer::from_slice(scene.gpu(), &lights)?))?;
    moving(scene, storage, count)
}

pub fn moved_by_the_cpu(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cloud, batches) = (Cloud::of(count), cubes(scene, storage, count)?);
    let rests: Vec<Vec3> = (0..count).map(|index| cloud.point(index).into()).collect();
    let update = move |_: &mut Commands, scene: &mut Scene| {
        let time = scene.time;
        for (&batch, rest) in batches.iter().zip(rests.chunks(LARGEST_BATCH)) {
            scene.fill(batch, |index| rest[index] + Vec3::Y * wave(rest[index].x, time))?;
        }
        Ok(())
    };
    Ok(Script::moving(overview(count), Box::new(update)))
}

/// A thousand edits a frame. No view draws the batch, so the edits are all that can differ.
pub fn scattered_edits(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (mut random, batch) = (random_for(1), cubes(scene, storage, count)?[0]);
    scene.batch_mut(batch)?.layers = 0;
    let len = scene.batch_len(batch)?;
    let update = move |_: &mut Commands, scene: &mut Scene| {
        (0..1000)
            .try_for_each(|_| Ok(scene.set(scene.handle(batch, random.usize(..len))?, Vec3::ZERO)?))
    };
    Ok(Script::moving(overview(count), Box::new(update)))
}

/// A million in view, and the rest behind the camera, all shuffled in one batch.
pub fn mostly_out_of_view(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cloud, clouds) = (Cloud::of(MILLION), count.div_ceil(MILLION));
    let cube = scene.add_mesh(&Mesh::cube())?;
    scene.add_batch_with(storage, cube, count, |index| {
        let behind = 2.0 * cloud.edge * (index % clouds) as f32;
        Vec3::from(cloud.point(index / clouds)) + Vec3::Z * behind
    })?;
    Ok(Script::still(overview(MILLION)))
}

/// A wall of cubes with gaps between them.
pub fn nothing_hidden(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cube, side) = (scene.add_mesh(&Mesh::cube())?, count.isqrt());
    let place = |index: usize| {
        (vec2((index % side) as f32, (index / side) as f32) - side as f32 / 2.0) * vec2(2.4, 1.4)
    };
    let batch = scene.add_batch_with(storage, cube, count, |index| place(index).extend(0.0))?;
    let camera = Camera::perspective(Vec3::Z * 1.25 * side as f32, Vec3::ZERO);
    Ok(Script::moving(camera, waves(scene, storage, &[batch])?))
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Varied {
    position: Vec3,
    model: ModelId,
    material: MaterialId,
}
instance_layout!(Varied { position: Position, model: Model, material: Material });

pub fn thousand_meshes_and_materials(
    scene: &mut Scene,
    storage: Storage,
    count: usize,
) -> Result<Script> {
    let (cloud, mut kinds) = (Cloud::of(count), Vec::new());
    for index in 0..1000 {
        let traits = Vec3::from(unit_point(index));
        let shape = if index % 2 == 0 { Mesh::cube() } else { Mesh::sphere(3 + index as u32 % 5) };
        let model = scene.add_mesh(&shape.transformed(Mat4::from_scale(traits + 0.5)))?;
        kinds.push((model, scene.add_material(Material::lit(traits.extend(1.0)))?));
    }
    let make = |index| Varied {
        position: cloud.point(index).into(),
        model: kinds[index % 1000].0,
        material: kinds[index / 1000 % 1000].1,
    };
    let batch = scene.add_batch_with(storage, ModelId::NONE, count, make)?;
    Ok(Script::moving(overview(count), waves(scene, storage, &[batch])?))
}

pub fn large_meshes(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let (cloud, sphere) = (Cloud::of(count), scene.add_mesh(&Mesh::sphere(SPHERE_SEGMENTS))?);
    scene.add_batch_with(storage, sphere, count, |index| {
        Pose::new(cloud.point(index).into(), Quat::IDENTITY, SPHERE_DIAMETER)
    })?;
    Ok(Script::still(camera(cloud.close_up())))
}

/// A moving cloud of the model that `MASSDRAW_BENCH_MODEL` names, or of a dense sphere.
pub fn real_model(scene: &mut Scene, storage: Storage, count: usize) -> Result<Script> {
    let model = match std::env::var_os("MASSDRAW_BENCH_MODEL") {
        Some(path) => scene.load_model(path)?,
        None => scene.add_mesh(&Mesh::sphere(SPHERE_SEGMENTS))?,
    };
    let ((low, high), batches) = (scene.bounds(model)?, fill(scene, storage, model, count)?);
    for &batch in &batches {
        scene.batch_mut(batch)?.mesh_transform =
            Mat4::from_scale(Vec3::splat(1.5 / (high - low).max_element()));
    }
    Ok(Script::moving(overview(count), waves(scene, storage, &batches)?))
}
