//! A diffuse material. massdraw's default does no more, so `StandardMaterial` alone would be unfair.

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

const SHADER: Handle<Shader> = uuid_handle!("6f1c0b52-93d7-4e0a-8a41-2c5be7d90f13");

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub struct Lambert {
    /// White without one. It is read only where the mesh has UVs.
    #[texture(0)]
    #[sampler(1)]
    pub texture: Option<Handle<Image>>,
}

impl Material for Lambert {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn meshlet_mesh_fragment_shader() -> ShaderRef {
        SHADER.into()
    }
}

pub fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("lambert.wgsl"), "lambert.wgsl");
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(&SHADER, shader).expect("a UUID is always a valid id");
    app.add_plugins(MaterialPlugin::<Lambert>::default());
}
