#import bevy_sprite::mesh2d_functions::{get_tag, get_world_from_local, mesh2d_position_local_to_clip}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn vertex(
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(2) uv: vec2<f32>,
) -> Corner {
    let clip = mesh2d_position_local_to_clip(get_world_from_local(instance), vec4(position, 1.0));
    // The atlas is one row of 16 cells.
    return Corner(clip, vec2((f32(get_tag(instance)) + uv.x) / 16.0, uv.y));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let color = textureSample(atlas, atlas_sampler, corner.uv);
#ifdef MAY_DISCARD
    if color.a < 0.5 {
        discard;
    }
#endif
    return color;
}
