// The default light of massdraw on a white surface. `solids.rs` gives Bevy's lights the same numbers.
#import bevy_pbr::forward_io::VertexOutput

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let facing = dot(normalize(in.world_normal), normalize(vec3(0.4, 0.8, 0.55)));
    return vec4(vec3(0.2 + 0.8 * max(facing, 0.0)), 1.0);
}
