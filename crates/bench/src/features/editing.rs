//! Changes to a scene or a view, each up to the end of the frame that shows it.

use std::collections::VecDeque;

use bench_shared::cloud::Cloud;
use bench_shared::{SIZE, random_for};
use massdraw::glam::{Mat4, Quat, Vec3};
use massdraw::{Charts, Gpu, MaterialId, Mesh, Piece};

use super::stage::Stage;
use crate::Result;
use crate::catalogue::Round;

/// Removes so many scattered instances, of ten times as many, and adds as many new ones.
pub fn replace_instances(gpu: &Gpu, count: usize) -> Result<Round> {
    let (mut stage, cubes) = Stage::with_cubes(gpu, 10 * count)?;
    let (cloud, mut random) = (Cloud::of(10 * count), random_for(1));
    let mut handles = (0..10 * count)
        .map(|index| stage.scene.handle(cubes, index))
        .collect::<massdraw::Result<Vec<_>>>()?;
    Ok(Box::new(move || {
        for _ in 0..count {
            stage.scene.remove(handles.swap_remove(random.usize(..handles.len())))?;
        }
        for _ in 0..count {
            handles.push(stage.scene.add(cubes, cloud.point(random.usize(..)).into())?);
        }
        stage.draw()
    }))
}

/// Removes one of so many batches of 100 instances, and adds another.
pub fn replace_batch(gpu: &Gpu, count: usize) -> Result<Round> {
    let (mut stage, cloud) = (Stage::new(gpu, 100 * count)?, Cloud::of(100 * count));
    let (cube, mut random) = (stage.scene.add_mesh(&Mesh::cube())?, random_for(1));
    let mut add = move |stage: &mut Stage| {
        stage.scene.add_batch(cube, &[(); 100].map(|()| Vec3::from(cloud.point(random.usize(..)))))
    };
    let mut batches =
        (0..count).map(|_| add(&mut stage)).collect::<massdraw::Result<VecDeque<_>>>()?;
    Ok(Box::new(move || {
        batches.pop_front().map(|oldest| stage.scene.remove_batch(oldest)).transpose()?;
        batches.push_back(add(&mut stage)?);
        stage.draw()
    }))
}

/// A cloud of turned copies of `mesh`.
fn pieces(mesh: &Mesh, count: usize) -> Vec<Piece<'_>> {
    let cloud = Cloud::of(count);
    let piece = |index| {
        let turn = Quat::from_rotation_y(index as f32);
        let transform = Mat4::from_rotation_translation(turn, cloud.point(index).into());
        Piece { mesh, material: MaterialId::NONE, transform }
    };
    (0..count).map(piece).collect()
}

/// Merges so many cubes, draws them and removes them.
pub fn add_static_batch(gpu: &Gpu, count: usize) -> Result<Round> {
    let (mut stage, cube) = (Stage::new(gpu, count)?, Mesh::cube());
    Ok(Box::new(move || {
        let batch = stage.scene.add_static_batch(&pieces(&cube, count))?;
        let submitted = stage.draw()?;
        stage.scene.remove_batch(batch)?;
        Ok(submitted)
    }))
}

/// Unwraps so many cubes at 8 texels a unit, bakes the sun onto them and draws them.
pub fn bake(gpu: &Gpu, count: usize) -> Result<Round> {
    let (mut stage, cube) = (Stage::new(gpu, count)?, Mesh::cube());
    Ok(Box::new(move || {
        let charts = Charts::new(&pieces(&cube, count), 8.0)?;
        let batch = stage.scene.add_static_batch(&charts.pieces())?;
        let lightmap = stage.scene.bake(batch, &charts, |_| {})?;
        stage.scene.set_lightmap(batch, &charts, &lightmap)?;
        let submitted = stage.draw()?;
        stage.scene.remove_batch(batch)?;
        Ok(submitted)
    }))
}

/// Gives the view of so many cubes a new size in each frame, as dragging a window's corner does.
pub fn resize(gpu: &Gpu, count: usize) -> Result<Round> {
    let ((mut stage, _), mut random) = (Stage::with_cubes(gpu, count)?, random_for(1));
    Ok(Box::new(move || {
        stage.view.resize(SIZE.map(|edge| edge - random.u32(..200)))?;
        stage.draw()
    }))
}
