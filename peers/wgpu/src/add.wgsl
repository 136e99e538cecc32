@group(0) @binding(0) var<storage, read_write> values: array<u32>;
var<immediate> amount: u32;

@compute @workgroup_size(64)
fn add(@builtin(global_invocation_id) id: vec3<u32>) {
    values[id.x] += amount;
}
