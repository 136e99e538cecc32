// The default light of massdraw. `view.rs` gives Bevy's lights the same numbers.
#ifdef MESHLET_MESH_MATERIAL_PASS
#import bevy_pbr::meshlet_visibility_buffer_resolve::resolve_vertex_output
#else
#import bevy_pbr::forward_io::VertexOutput
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var colors: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var filtering: sampler;

fn lit(color: vec3<f32>, normal: vec3<f32>) -> vec4<f32> {
    let facing = dot(normalize(normal), normalize(vec3(0.4, 0.8, 0.55)));
    return vec4(color * (0.2 + 0.8 * max(facing, 0.0)), 1.0);
}

#ifdef MESHLET_MESH_MATERIAL_PASS
@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let in = resolve_vertex_output(pixel);
    return lit(textureSampleGrad(colors, filtering, in.uv, in.ddx_uv, in.ddy_uv).rgb, in.world_normal);
}
#else
@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
#ifdef VERTEX_UVS_A
    let color = textureSample(colors, filtering, in.uv).rgb;
#else
    let color = vec3(1.0);
#endif
#ifdef VERTEX_NORMALS
    return lit(color, in.world_normal);
#else
    return lit(color, cross(dpdy(in.world_position.xyz), dpdx(in.world_position.xyz)));
#endif
}
#endif
