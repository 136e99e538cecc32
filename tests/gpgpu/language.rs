//! Forms of the language that Unity's compiler reads otherwise than glslang.

use gpgpu::Buffer;

use crate::support::*;

/// Runs one thread, in which `put(x)` writes the next number. The uniform `Three` is 3.
#[track_caller]
fn assert_puts(globals: &str, body: &str, wanted: &[f32]) -> TestResult {
    let gpu = gpu();
    let globals = format!(
        "RWStructuredBuffer<float> Out; int Three; static uint next; void put(float x) {{ Out[next++] = x; }}\n{globals}"
    );
    let mut kernel = kernel(&gpu, &globals, body)?;
    assert_eq!(output::<f32>(&gpu, kernel.set("Three", 3)?, 1, wanted.len())?, wanted, "{body}");
    Ok(())
}

#[test]
fn constant_remainders_have_the_sign_of_the_dividend() -> TestResult {
    assert_puts(
        "int wrap(int a, int b) { return a % b; } static const float Rest = -5.5 % 2.0;",
        "int a = -7; put(a % 3); put(wrap(7, -3)); put(-7 % 3); put(fmod(-7.5, 2)); put(Rest);
         [unroll] for (int i = -2; i < 0; i++) put(i % 3);",
        &[-1.0, 1.0, -1.0, -1.5, -1.5, -2.0, -1.0],
    )
}

#[test]
fn constant_shift_counts_wrap() -> TestResult {
    assert_puts(
        "uint mask(uint bits) { return (1u << bits) - 1; }",
        "put(mask(4)); put(mask(32)); put(Three >> 32);",
        &[15.0, 0.0, 3.0],
    )
}

#[test]
fn a_file_may_overload_mul() -> TestResult {
    assert_puts(
        "struct Pair { float a, b; }; float mul(Pair p, float x) { return p.b * x; }",
        "Pair p = { 1, 2 }; float2x2 m = { 1, 2, 3, 4 }; put(mul(p, 5.0)); put(mul(m, m)[0][0]); put((m * m)[0][0]);",
        &[10.0, 7.0, 1.0],
    )
}

#[test]
fn literal_swizzles_and_the_types_of_results() -> TestResult {
    assert_puts(
        "",
        "put(1.xxx.y / 2); put(0.5.xx.y); put(countbits(Three) - 3 > 0); int whole; put(modf(2.5, whole)); put(whole);",
        &[0.0, 0.5, 1.0, 0.5, 2.0],
    )
}

#[test]
fn remainders_stay_constant_where_they_must() -> TestResult {
    assert_puts(
        "static const int Size = 7 % 4; static const uint2 Grid = uint2(2, 3); groupshared float cells[Size * Grid.x];",
        "cells[5] = 8; int a = -7; switch (Three) { case 8 % 5: put(cells[5]); } put(a % 3);",
        &[8.0, -1.0],
    )
}

#[test]
fn constant_vectors_and_matrices_work_by_component() -> TestResult {
    assert_puts(
        "static const float2 K = float2(-1, 4); static const float2x2 M = float2x2(1, 2, 3, 4);",
        "put((K > 0).y); put(all(K < 0)); put((M * M)[0][1]); put(mul(M, M)[0][1]);",
        &[1.0, 0.0, 4.0, 10.0],
    )
}

#[test]
fn large_literals_are_unsigned() -> TestResult {
    assert_puts(
        "",
        "put(Three * 1.0 * 0x80000000); put(4294967295 * 0.5); put(-2147483648 * 1.0); put(1.#INF);
         unsigned int big = 0xFFFFFFFF; put(big >> 31); put(dot(uint2(big, 0), uint2(Three, 1)) >> 31);",
        &[6_442_450_944.0, 2_147_483_648.0, -2_147_483_648.0, f32::INFINITY, 1.0, 1.0],
    )
}

#[test]
fn compound_assignment_evaluates_its_target_once() -> TestResult {
    assert_puts(
        "static int calls; int pick() { return calls++; } struct Pair { int2 both[2]; };",
        "int a[3] = { 10, 20, 30 }, i = 0; a[i++] *= 0.5; a[pick() + 1] /= 0.5; put(a[0]); put(a[1]); put(i); put(calls);
         Pair p = (Pair)4; if (Three > 0) p.both[1].y *= Three > 2 ? 1.5 : 0; put(p.both[1].y);
         a[2] += i *= 2.5; put(a[2]); for (i = 64; i > 9; i *= 0.25, calls += 2); put(i); put(calls);",
        &[5.0, 40.0, 1.0, 1.0, 6.0, 32.0, 4.0, 5.0],
    )
}

#[test]
fn arguments_are_evaluated_once() -> TestResult {
    assert_puts(
        "static int calls; float angle() { calls++; return 0; }",
        "float s, c; sincos(angle(), s, c); put(calls); put(f32tof16(float2(angle(), 1)).x); put(calls);
         put(f16tof32(uint2(angle(), 1)).x + dst(angle(), 1).z); put(calls);",
        &[1.0, 0.0, 2.0, 0.0, 4.0],
    )
}

#[test]
fn statics_start_as_zero() -> TestResult {
    assert_puts(
        "static int maybe; static float some[5];",
        "if (Three > 5) maybe = 7; some[Three] = 2; put(maybe + 1); put(some[Three - 1] + 1);",
        &[1.0, 1.0],
    )
}

#[test]
fn a_loop_variable_outlives_its_loop() -> TestResult {
    assert_puts(
        "static int k = 50;",
        "[loop] for (uint i = 0; i < Three; i++) {} put(i); for (i = 7; i < 8; i++) put(i);
         for (int i = 1, j = 9; i < 2; i++) put(j); put(i + j);
         { for (int k = 0; k < 4; k++) {} put(k); } put(k);
         for (int a = 0; a < 1; a++) for (int b = 5; b < 6; b++) put(a + b);",
        &[3.0, 7.0, 9.0, 11.0, 4.0, 50.0, 5.0],
    )
}

#[test]
fn each_thread_may_change_its_copy_of_a_uniform() -> TestResult {
    let gpu = gpu();
    let globals =
        "RWStructuredBuffer<uint> Out; uint other, seed; cbuffer Block { uint2 steps[2]; }
        uint advance() { seed += steps[1].y++; return seed; }";
    let mut kernel =
        kernel(&gpu, globals, "seed *= id.x; advance(); Out[id.x] = advance() + other;")?;
    kernel
        .set("seed", 100)?
        .set("other", 1000)?
        .set("steps", [glam::UVec2::ZERO, glam::uvec2(0, 5)])?;
    assert_eq!(output::<u32>(&gpu, &mut kernel, 3, 3)?, [1011, 1111, 1211]);
    Ok(())
}

#[test]
fn matrix_swizzles_can_be_written() -> TestResult {
    assert_puts(
        "",
        "float4x4 m = 0; m._m03_m13 = float2(1, Three); m._m03_m13 *= 2; put(m[0][3]); put(m._24); put(((float2x2)Three)[0][1]);",
        &[2.0, 6.0, 3.0],
    )
}

#[test]
fn a_file_may_declare_names_that_the_prelude_has() -> TestResult {
    assert_puts(
        "#include \"UnityCG.cginc\"
        float4 _Time; float lit; static const float Luminance = 4;
        float mad(float a, float b) { return a - b; }
        float sign(float2 a, float2 b, float2 c) { return a.x + b.x + c.x; }",
        "float dot = 2; put(_Time.x + lit + Luminance + dot); put(mad(5, 3)); put(sign(1, 2, 3));",
        &[6.0, 2.0, 6.0],
    )
}

#[test]
fn unity_headers_are_built_in() -> TestResult {
    assert_puts(
        "#include \"HLSLSupport.cginc\"\n#include \"unitycg.cginc\"\nCBUFFER_START(Params) fixed4 Tint; CBUFFER_END",
        "UNITY_UNROLL for (int i = 0; i < 1; i++) put(Tint.x + _Time.y); put(UNITY_TWO_PI);
         put(round(100 * LinearToGammaSpace(0.214).x)); put(round(1000 * GammaToLinearSpace(0.5).x));",
        &[0.0, std::f32::consts::TAU, 50.0, 215.0],
    )
}

#[test]
fn large_constant_tables_keep_their_values() -> TestResult {
    let gpu = gpu();
    let list = |each: &dyn Fn(i32) -> String| (0..256).map(each).collect::<Vec<_>>().join(",");
    let globals = format!(
        "RWStructuredBuffer<float4> Out; struct Item {{ int a; float2 b; }};
         static const int Rows[256][2] = {{ {} }}; static const Item Items[] = {{ {} }}; static int Changed[] = {{ {} }};",
        list(&|i| format!("{{ {i}, {} }}", -i * i)),
        list(&|i| format!("{{ {i}, float2(0, {i}.5) }}")),
        list(&|i| i.to_string()),
    );
    let body = "Item item = Items[255 - id.x]; Changed[id.x] += 1000;
        Out[id.x] = float4(Rows[id.x][id.x & 1], item.a, Items[id.x].b.y, Changed[id.x]);";
    let wanted = (0..256).map(|i| {
        [
            if i % 2 == 0 { i } else { -i * i } as f32,
            (255 - i) as f32,
            i as f32 + 0.5,
            (i + 1000) as f32,
        ]
    });
    assert_eq!(
        output::<[f32; 4]>(&gpu, &mut kernel(&gpu, &globals, body)?, 256, 256)?,
        wanted.collect::<Vec<_>>()
    );

    let text = format!(
        "layout(binding = 0) buffer B {{ int Out[]; }}; const int squares[] = int[]({});
         void main() {{ Out[gl_WorkGroupID.x] = squares[gl_WorkGroupID.x]; }}",
        list(&|i| (i * i).to_string())
    );
    assert_eq!(
        output::<i32>(&gpu, &mut glsl(&gpu, &text)?, 256, 256)?,
        (0..256).map(|i| i * i).collect::<Vec<_>>()
    );
    Ok(())
}

#[test]
fn group_shared_memory_and_atomics() -> TestResult {
    let gpu = gpu();
    let text = "RWStructuredBuffer<int> Out; groupshared int cells[64]; groupshared uint total;
        [numthreads(8, 8, 1)] void Main(uint x : SV_GroupIndex) {
            cells[x] = x - 10;
            if (x == 0) total = 0;
            GroupMemoryBarrierWithGroupSync();
            InterlockedAdd(total, x);
            InterlockedMin(Out[0], cells[63 - x]);
            InterlockedMax(Out[1], cells[63 - x]);
            InterlockedOr(Out[2], 1 << x % 8);
            InterlockedXor(Out[3], (int)x + 1);
            InterlockedCompareStore(Out[4], 0, 77);
            GroupMemoryBarrierWithGroupSync();
            if (x == 0) { int old; InterlockedExchange(Out[5], (int)total, old); InterlockedCompareExchange(Out[6], 9, 1, old); Out[7] = old; }
        }";
    let (mut kernel, out) =
        (hlsl(&gpu, text)?, Buffer::from_slice(&gpu, &[0, 0, 0, 0, 0, 0, 8, 0])?);
    run(&gpu, kernel.set_buffer("Out", &out)?, [8, 8])?;
    assert_eq!(out.read()?, [-10, 53, 255, 64, 77, 2016, 8, 8]);
    Ok(())
}
