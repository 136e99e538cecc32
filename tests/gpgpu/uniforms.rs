use glam::{IVec2, Mat3, Mat4, Vec3, Vec4};

use crate::support::*;

#[test]
fn scalars_vectors_arrays_and_structs_arrive() -> TestResult {
    let gpu = gpu();
    let globals = "RWStructuredBuffer<float> Out; float w[3]; bool on; uint count; float unset = 5;
        struct Light { float3 tint; float power; }; cbuffer Scene { int2 cell; float3 wind; Light lights[2]; }";
    let body = "for (uint i = 0; i < count; i++) Out[i] = w[i];
        Out[3] = on ? cell.y : 0; Out[4] = wind.z; Out[5] = lights[1].power; Out[6] = unset;";
    let mut kernel = kernel(&gpu, globals, body)?;
    kernel
        .set("w", [1.0f32, 2.0, 3.0])?
        .set("on", true)?
        .set("count", 3usize)?
        .set("cell", IVec2::new(1, -4))?;
    kernel.set("wind", [0.0, 0.0, 0.5])?.set("lights[1].power", 9.0)?;
    assert_eq!(output::<f32>(&gpu, &mut kernel, 1, 7)?, [1.0, 2.0, 3.0, -4.0, 0.5, 9.0, 0.0]);
    Ok(())
}

#[test]
fn matrices_mean_the_same_in_glam_hlsl_and_glsl() -> TestResult {
    let gpu = gpu();
    let place = Mat4::from_cols_array(&std::array::from_fn(|index| (index * index) as f32));
    let (turn, point) = (Mat3::from_mat4(place), Vec4::new(1.0, 2.0, 3.0, 1.0));
    let wanted =
        [place * point, place.row(1), place * point, (turn * point.truncate()).extend(0.0)];

    let globals = "RWStructuredBuffer<float4> Out; float4x4 place; row_major float4x4 many[2]; float3x3 turn; float4 p;";
    let body = "Out[0] = mul(place, p); Out[1] = place[1]; Out[2] = mul(many[1], p); Out[3] = float4(mul(turn, p.xyz), 0);";
    let text = "layout(binding = 0) buffer B { vec4 Out[]; };
        layout(binding = 1) uniform U { mat4 place; layout(row_major) mat4 many[2]; mat3 turn; };
        layout(push_constant) uniform P { vec4 p; };
        void main() { Out[0] = place * p; Out[1] = transpose(place)[1]; Out[2] = many[1] * p; Out[3] = vec4(turn * p.xyz, 0); }";
    for mut kernel in [kernel(&gpu, globals, body)?, glsl(&gpu, text)?] {
        kernel
            .set("place", place)?
            .set("many", [Mat4::ZERO, place])?
            .set("turn", turn)?
            .set("p", point)?;
        assert_eq!(output::<Vec4>(&gpu, &mut kernel, 1, 4)?, wanted);
    }
    Ok(())
}

#[test]
fn a_value_of_another_type_is_refused() -> TestResult {
    let gpu = gpu();
    let mut kernel = kernel(
        &gpu,
        "RWStructuredBuffer<int> Out; uint count; float speed, w[2];",
        "Out[0] = count;",
    )?;
    kernel.set("count", 4)?;
    assert_mentions(&message(kernel.set("count", -1)), &["count", "u32", "i32"]);
    assert_mentions(&message(kernel.set("count", 1.5)), &["count", "u32", "f64"]);
    assert_mentions(&message(kernel.set("count", 1u64 << 32)), &["count", "u32", "u64"]);
    assert_mentions(&message(kernel.set("speed", Vec3::ONE)), &["speed", "one f32", "vector of 3"]);
    assert_mentions(&message(kernel.set("w", [0.0; 3])), &["array of 2", "array of 3"]);
    assert_mentions(&message(kernel.set("sped", 1.0)), &["sped", "count, speed, w"]);
    assert_mentions(&message(kernel.set("Out", 1)), &["no uniform named `Out`"]);
    assert_eq!(number(&gpu, &mut kernel)?, 4);
    Ok(())
}
