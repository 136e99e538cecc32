//! Damaged shaders give a result or an error that names a file, and never a panic.

use gpgpu::{CompileOptions, DiskCache};
use massdraw_shader::compile::Source;
use massdraw_shader::{DeclarationKind, Shader};

use crate::mutation::{damaged_bytes, damaged_text, fuzz};

/// Meets each rewrite, guard and refusal.
const HLSL: &str = r#"#pragma kernel Main SIZE=4
#pragma multi_compile _ FAST
#pragma pack_matrix(column_major)
#include "sample/common.h"
struct Item { float3 at; uint id; }; // an item
RWStructuredBuffer<Item> Items; RWByteAddressBuffer Raw; RWTexture2D<float4> Image;
cbuffer Settings : register(b0) { float4x4 M; int steps[2]; }
float speed, gain; static const float2 turns[] = { { 1, 2 }, { 3, 4.xx.y } };
groupshared unsigned int shared_sums[SIZE << 1];
[numthreads(SIZE, 1, 1)] void Main(uint3 id : SV_DispatchThreadID) {
    uint n, stride; Items.GetDimensions(n, stride); Raw.GetDimensions(n);
    [unroll] for (int i = 0; i < 2; i++) { Items[n++ % 3].at *= TWICE(0.5); }
    speed += mul(M, M._m00_m11_m22_m33).x + ((float3x3)2)[0].x; /* block */
    switch (id.x) { case 1 << 1: gain--; break; default: steps[i & 1] /= 2; }
    Raw.InterlockedAdd(0, i > 0 ? 1 : 0xFFFFFFFF); Image[Image.Length - 1] = pow(speed, 2) * turns[1].x;
}"#;
const HEADER: &str = "#pragma once\n#include \"..\\common.h\"\n#define TWICE(a) \\\n ((a) * 2)\n\
    #if defined(FAST) && SIZE > 1\n#include \"UnityCG.cginc\"\n#endif\n#line 7\n";
const GLSL: &str = "#version 460\n#include \"sample/common.h\"\nlayout(local_size_x_id = 0) in;
    struct Item { mat3 turn; vec2 at[2]; }; buffer Items { Item items[]; }; shared Item nearby[4];
    uniform sampler2D Paint; layout(rgba8) uniform image2DArray Image;
    layout(push_constant) uniform Push { float speed; }; layout(constant_id = 1) const int N = 2;
    void main() { nearby[N] = items[0]; imageStore(Image, ivec3(0), texture(Paint, nearby[1].at[1] * TWICE(speed))); }";

fn compiled(name: &str, text: &str, header: &str) -> Result<Vec<u8>, String> {
    let headers = [("sample/common.h", header), ("../common.h", "")];
    let options = CompileOptions::default().headers(&headers).cache(DiskCache::off());
    let source = Source::from_text(name, text).map_err(|error| error.to_string())?;
    let compiled = source.compile_kernel(source.kernels().next().unwrap_or("Main"), &options);
    compiled.map(|it| it.bytes().to_vec()).map_err(|error| error.to_string())
}

#[test]
fn damaged_source() {
    let samples = [("sample.compute", HLSL), ("sample.compute", HLSL), ("sample.comp", GLSL)];
    samples.iter().for_each(|(name, text)| drop(compiled(name, text, HEADER).unwrap()));
    fuzz(500, |random| {
        let (name, text) = samples[random.usize(..samples.len())];
        let mut texts = [text.to_owned(), HEADER.to_owned()];
        let damaged = &mut texts[usize::from(random.u8(..5) == 0)];
        *damaged = damaged_text(damaged, random);
        match compiled(name, &texts[0], &texts[1]) {
            Ok(spirv) => Shader::from_spirv(&spirv).is_ok(),
            Err(error) => {
                assert!(
                    ["sample", ".h:", ".cginc:"].iter().any(|it| error.contains(it)),
                    "{error}"
                );
                false
            }
        }
    });
}

#[test]
fn damaged_spirv() {
    let samples = [("sample.compute", HLSL), ("sample.comp", GLSL)]
        .map(|(name, text)| compiled(name, text, HEADER).unwrap());
    fuzz(1500, |random| {
        let bytes = damaged_bytes(&samples[random.usize(..2)], random);
        let Ok(shader) = Shader::from_spirv(&bytes) else { return false };
        for declaration in shader.declarations() {
            assert!(!declaration.name().is_empty());
            if let DeclarationKind::Buffer(ty) | DeclarationKind::Uniforms(ty) = &declaration.kind {
                assert!(ty.members().iter().all(|member| member.offset <= ty.size()));
            }
        }
        shader.with_tables_apart().and(shader.splittable()).is_ok()
    });
}
