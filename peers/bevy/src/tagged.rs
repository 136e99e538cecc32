//! A 2D material that takes its atlas cell from `MeshTag`. Sprites then share one mesh and one
//! material, so they stay one batch when sorted.

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d, Material2dPlugin};

const SHADER: Handle<Shader> = uuid_handle!("b83e5a17-40c9-4d6b-9f72-e1a60c3d58b4");

#[derive(Asset, AsBindGroup, Clone, TypePath)]
pub struct Tagged {
    #[texture(0)]
    #[sampler(1)]
    pub atlas: Handle<Image>,
    pub blends: bool,
}

impl Material2d for Tagged {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        if self.blends { AlphaMode2d::Blend } else { AlphaMode2d::Mask(0.5) }
    }
}

pub fn plugin(app: &mut App) {
    let shader = Shader::from_wgsl(include_str!("tagged.wgsl"), "tagged.wgsl");
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders.insert(&SHADER, shader).expect("a UUID is always a valid id");
    app.add_plugins(Material2dPlugin::<Tagged>::default());
}
