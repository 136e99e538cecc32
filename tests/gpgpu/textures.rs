use gpgpu::{Filter, Format, Gpu, Sampler, SamplerDesc, Texture, TextureDesc, Wrap};

use crate::support::*;

fn flat(gpu: &Gpu, format: Format, size: [u32; 2]) -> gpgpu::Result<Texture> {
    Ok(Texture::new(gpu, TextureDesc::flat(format, size))?)
}

#[test]
fn one_kernel_reads_and_writes_whatever_format_is_bound() -> TestResult {
    let gpu = gpu();
    let in_hlsl = kernel(
        &gpu,
        "RWTexture2D<float4> Canvas;",
        "Canvas[id.xy] = float4(Canvas[id.xy].r + 0.25, 0, 0, 1);",
    )?;
    let in_glsl = glsl(
        &gpu,
        "layout(binding = 0, rgba32f) uniform image2D Canvas;
        void main() { ivec2 at = ivec2(gl_WorkGroupID); imageStore(Canvas, at, vec4(imageLoad(Canvas, at).r + 0.25, 0, 0, 1)); }",
    )?;
    let cases: [(Format, &[u8]); 5] = [
        (Format::Rgba8, &[128, 0, 0, 255]),
        (Format::Rgba16Float, bytemuck::bytes_of(&[0x3800u16, 0, 0, 0x3c00])),
        (Format::Rgba32Float, bytemuck::bytes_of(&[0.5f32, 0.0, 0.0, 1.0])),
        (Format::R16Float, bytemuck::bytes_of(&0x3800u16)),
        (Format::Rgba8Srgb, &[128, 0, 0, 255]),
    ];
    for mut kernel in [in_hlsl, in_glsl] {
        for (format, texel) in cases {
            let canvas = flat(&gpu, format, [4, 4])?;
            run(&gpu, kernel.set_texture("Canvas", &canvas)?, [4, 4])?;
            run(&gpu, &mut kernel, [4, 4])?;
            assert_eq!(canvas.read::<u8>()?, texel.repeat(16), "{format:?}");
        }
    }
    Ok(())
}

#[test]
fn textures_of_one_type_may_differ_in_format() -> TestResult {
    let gpu = gpu();
    let globals =
        "RWTexture2D<float> From, To; static uint calls; uint2 corner() { return calls++; }";
    let mut kernel = kernel(&gpu, globals, "To[corner()] += From[id.xy] + From[uint2(9, 9)];")?;
    let (from, to) = (flat(&gpu, Format::R32Float, [1, 1])?, flat(&gpu, Format::Rgba8, [1, 1])?);
    from.write(&[0.2f32])?;
    run(&gpu, kernel.set_texture("From", &from)?.set_texture("To", &to)?, 1)?;
    assert_eq!(to.read::<u8>()?, [51; 4]);
    Ok(())
}

#[test]
fn a_format_that_spirv_cannot_name_is_written_or_refused() -> TestResult {
    let gpu = gpu();
    let canvas = flat(&gpu, Format::Bgra8, [1, 1])?;
    let can_write = canvas.require(massdraw_memory::TextureUse::Storage).is_ok();
    let can_read = can_write && gpu.adapter().features.read_without_format;
    for (operator, works) in [("=", can_write), ("+=", can_read)] {
        let body = format!("Canvas[id.xy] {operator} float4(1, 0, 0, 1);");
        let mut kernel = kernel(&gpu, "RWTexture2D<float4> Canvas;", &body)?;
        let outcome = kernel.set_texture("Canvas", &canvas).and_then(|kernel| run(&gpu, kernel, 1));
        if works {
            outcome?;
            assert_eq!(canvas.read::<u8>()?, [0, 0, 255, 255]);
        } else {
            assert_mentions(&message(outcome), &["Bgra8"]);
        }
    }
    Ok(())
}

#[test]
fn a_float_texture_can_be_written_as_bits() -> TestResult {
    let gpu = gpu();
    let data = Texture::new(&gpu, TextureDesc::array(Format::Rgba32Float, [1, 1], 2))?;
    let mut kernel = kernel(
        &gpu,
        "RWTexture2DArray<uint4> Data;",
        "Data[id] += uint4(16777217, 0x7fc01234, 1, id.z);",
    )?;
    run(&gpu, kernel.set_texture("Data", &data)?, [1, 1, 2])?;
    assert_eq!(data.read::<[u32; 4]>()?, [0, 1].map(|layer| [16_777_217, 0x7fc0_1234, 1, layer]));
    Ok(())
}

#[test]
fn texture_atomics_need_one_channel() -> TestResult {
    let gpu = gpu();
    let mut kernel =
        kernel(&gpu, "RWTexture2D<uint> Bins;", "InterlockedAdd(Bins[uint2(id.x % 2, 0)], id.x);")?;
    let bins = flat(&gpu, Format::R32Uint, [2, 1])?;
    run(&gpu, kernel.set_texture("Bins", &bins)?, 10)?;
    assert_eq!(bins.read::<u32>()?, [20, 25]);
    kernel.set_texture("Bins", flat(&gpu, Format::Rgba32Uint, [2, 1])?)?;
    assert_mentions(&message(run(&gpu, &mut kernel, 1)), &["Bins", "Rgba32Uint", "atomics"]);
    Ok(())
}

#[test]
fn mips_volumes_and_sizes() -> TestResult {
    let gpu = gpu();
    let picture = Texture::new(&gpu, TextureDesc::flat(Format::R32Float, [8, 4]).with_mips())?;
    let volume = Texture::new(&gpu, TextureDesc::volume(Format::R32Float, [2, 3, 4]))?;
    let layers = Texture::new(&gpu, TextureDesc::array(Format::R32Int, [5, 6], 7))?;
    let globals =
        "RWTexture2D<float> Level; RWTexture3D<float> Volume; RWTexture2DArray<int> Layers;";
    let mut paint = kernel(
        &gpu,
        globals,
        "Level[id.xy] = 10 + id.x; Volume[id] = id.z; Layers[id] = -(int)id.z;",
    )?;
    paint
        .set_texture("Level", picture.level(1)?)?
        .set_texture("Volume", &volume)?
        .set_texture("Layers", &layers)?;
    run(&gpu, &mut paint, [8, 8, 8])?;

    let globals =
        "RWStructuredBuffer<float3> Out; Texture2D<float> Picture; Texture3D<float> Volume;
        Texture2DArray<int> Layers; SamplerState point_clamp;";
    let body = "uint w, h, n; Picture.GetDimensions(1, w, h, n); Out[0] = float3(w, h, n);
        float x, y, z; Layers.GetDimensions(x, y, z); Out[1] = float3(x, y, z);
        Out[2] = Volume.Length; Out[3] = float3(Picture.Length.x - Picture.Length.y, Volume[uint3(1, 2, 3)], Layers.Load(int4(0, 0, 6, 0)));
        Out[4] = float3(Picture.Load(int3(3, 0, 1)), Picture.mips[1][uint2(2, 1)], Picture.SampleLevel(point_clamp, 0.3, 1));";
    let mut read = kernel(&gpu, globals, body)?;
    read.set_texture("Picture", &picture)?
        .set_texture("Volume", &volume)?
        .set_texture("Layers", &layers)?;
    let wanted =
        [[4.0, 2.0, 4.0], [5.0, 6.0, 7.0], [2.0, 3.0, 4.0], [4.0, 3.0, -6.0], [13.0, 12.0, 11.0]];
    assert_eq!(output::<[f32; 3]>(&gpu, &mut read, 1, 5)?, wanted);
    assert_mentions(&message(read.set_texture("Volume", &picture)), &["Volume", "Flat"]);
    Ok(())
}

#[test]
fn samplers_follow_their_names() -> TestResult {
    let gpu = gpu();
    let ramp = flat(&gpu, Format::Rgba8, [2, 2])?;
    ramp.write(&[[0u8; 4], [200; 4], [40; 4], [240; 4]])?;
    let mirror = Sampler::new(
        &gpu,
        SamplerDesc { filter: Filter::Nearest, wrap: [Wrap::Mirror; 3], ..SamplerDesc::default() },
    )?;
    // At (1.375, 1.25), in 255ths.
    let cases = [
        ("sampler_Ramp", None, 50.0),
        ("sampler_Ramp", Some(&mirror), 240.0),
        ("my_point_clamp_sampler", None, 240.0),
        ("sampler_PointRepeat", None, 0.0),
        ("SmpLinearRepeat", None, 50.0),
        ("Trilinear_RepeatU_ClampV", None, 90.0),
    ];
    for (name, own, wanted) in cases {
        let globals =
            format!("RWStructuredBuffer<float> Out; Texture2D _Ramp; SamplerState {name};");
        let mut kernel = kernel(
            &gpu,
            &globals,
            &format!("Out[0] = 255 * _Ramp.SampleLevel({name}, float2(1.375, 1.25), 0).r;"),
        )?;
        match own {
            Some(sampler) => kernel.set_texture("_Ramp", (&ramp, sampler))?,
            None => kernel.set_texture("_Ramp", &ramp)?,
        };
        let got = output::<f32>(&gpu, &mut kernel, 1, 1)?[0];
        assert!((got - wanted).abs() < 1.5, "{name} gives {got}");
    }

    let globals = "RWStructuredBuffer<float4> Out; Texture2D Ramp; SamplerState Mine;";
    let mut kernel = kernel(&gpu, globals, "Out[0] = round(255 * Ramp.Gather(Mine, 0.5));")?;
    assert_mentions(
        &message(output::<[f32; 4]>(&gpu, kernel.set_texture("Ramp", &ramp)?, 1, 1)),
        &["`Mine`"],
    );
    assert_eq!(
        output::<[f32; 4]>(&gpu, kernel.set_sampler("Mine", &mirror)?, 1, 1)?,
        [[40.0, 240.0, 200.0, 0.0]]
    );
    Ok(())
}
