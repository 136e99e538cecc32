//! Scenes of real models.

use std::path::PathBuf;

use bench_shared::landscape::{GROUND, Landscape, Placed};
use massdraw::glam::{Quat, vec3};
use massdraw::{
    Animated, Color, Material, Mesh, Model, Playback, Pose, Reflectance, Scene, Storage,
};

use super::{Script, camera};
use crate::Result;

pub const NO_MODELS: &str = "MASSDRAW_MODELS names no folder of models";

pub fn models_folder() -> Option<PathBuf> {
    std::env::var_os("MASSDRAW_MODELS").filter(|it| !it.is_empty()).map(PathBuf::from)
}

pub fn load(file: &str) -> Result<Model> {
    Ok(Model::load(models_folder().ok_or(NO_MODELS)?.join(file))?)
}

pub fn build(
    land: &Landscape,
    scene: &mut Scene,
    storage: Storage,
    count: usize,
) -> Result<Script> {
    let all: Vec<_> = (0..count).map(|index| land.place(count, index)).collect();
    for (number, &(file, scale)) in land.models.iter().enumerate() {
        let data = load(file)?;
        let model = scene.add_model(&data)?;
        for id in scene.materials_of(model)? {
            // As the peer is lit.
            let diffuse =
                Material { reflectance: Reflectance::Diffuse, ..scene.material(id)?.clone() };
            scene.set_material(id, diffuse)?;
        }
        let own: Vec<_> = all.iter().filter(|it| it.model == number).collect();
        let pose =
            |it: &Placed| Pose::new(it.position.into(), Quat::from_rotation_y(it.yaw), scale);
        if data.animation.is_some() {
            scene.add_batch_with(storage, model, own.len(), |index| Animated {
                pose: pose(own[index]),
                playback: Playback { clip: own[index].clip, time: own[index].start, speed: 1.0 },
                color: Color::WHITE,
            })?;
        } else {
            scene.add_batch_with(storage, model, own.len(), |index| pose(own[index]))?;
        }
    }
    if land.has_ground {
        let (edge, soil) = (land.edge(count), scene.add_material(Material::lit(GROUND.into()))?);
        let plane = scene.add_parts(&[(&Mesh::plane(1), soil)])?;
        let middle = vec3(edge / 2.0, 0.0, edge / 2.0);
        scene.add_batch_in(storage, plane, &[Pose::new(middle, Quat::IDENTITY, edge)])?;
    }
    Ok(Script::still(camera(land.viewpoint(count))))
}
