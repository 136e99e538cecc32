//! Each optional feature switched off: what needs it takes a slower way, or names it in an error.

use massdraw_compute::ComputePipeline;
use massdraw_device::{Features, Gpu, GpuOptions};
use massdraw_draw::{Condition, DrawIndexed, GraphicsDesc, GraphicsPipeline, Pass, Target};
use massdraw_memory::{Buffer, Format, Texture, TextureDesc, TextureUse};
use massdraw_shader::Stage;

use crate::canvas::{self, Canvas, compile};
use crate::child;
use crate::common::{self, TestResult, message};

fn flags(gpu: &Gpu) -> [bool; Features::OPTIONAL.len()] {
    let features = gpu.adapter().features;
    [
        features.int64,
        features.int64_atomics,
        features.fragment_stores,
        features.primitive_id,
        features.multi_draw_indirect,
        features.draw_indirect_count,
        features.read_without_format,
        features.block_compression,
        features.conditional_rendering,
    ]
}

#[test]
fn each_name_switches_off_its_feature_and_no_other() {
    let all = flags(&common::gpu());
    for (index, name) in Features::OPTIONAL.into_iter().enumerate() {
        let mut expected = all;
        expected[index] = false;
        expected[1] &= expected[0];
        assert_eq!(flags(&common::gpu_without(&[name])), expected, "{name}");
    }
    let error =
        message(Gpu::with(&GpuOptions { without: vec!["wings".into()], ..Default::default() }));
    assert!(error.contains("wings") && error.contains("int64_atomics"), "{error}");
}

#[test]
fn the_environment_names_features_too() -> TestResult {
    if !child::is_child() {
        return child::run_again(|it| {
            it.env("MASSDRAW_WITHOUT", "Int64_Atomics, block_compression,")
        });
    }
    let features = Gpu::new()?.adapter().features;
    assert!(!features.int64_atomics && !features.block_compression);
    Ok(())
}

#[test]
fn a_shader_that_needs_a_missing_feature_is_refused() -> TestResult {
    let gpu = common::gpu_without(&Features::OPTIONAL);
    let wide = "#version 460
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
        buffer Numbers { uint64_t number; };
        void main() { number += 1; }";
    let error = message(ComputePipeline::new(&gpu, &compile(Stage::Compute, wide)?));
    assert!(error.contains("lacks shaderInt64"), "{error}");

    let [vertex, _] = canvas::shaders()?;
    let pipeline = |qualifier: &str, statement: &str| -> TestResult<_> {
        let text = format!(
            "#version 460
            {qualifier} buffer Numbers {{ float number; }};
            layout(location = 0) flat in vec4 paint;
            layout(location = 0) out vec4 pixel;
            void main() {{ pixel = paint * number; {statement}; }}"
        );
        let desc = GraphicsDesc { color: Some(Format::Rgba8), ..Default::default() };
        Ok(GraphicsPipeline::new(&gpu, &vertex, &compile(Stage::Fragment, &text)?, &desc)?)
    };
    pipeline("readonly", "")?;
    assert!(message(pipeline("", "number = 1")).contains("lacks fragmentStoresAndAtomics"));
    assert!(message(pipeline("readonly", "pixel += gl_PrimitiveID")).contains("geometryShader"));
    Ok(())
}

#[test]
fn compressed_textures_and_conditional_clears_name_what_is_missing() -> TestResult {
    let gpu = common::gpu_without(&Features::OPTIONAL);
    assert!(!TextureUse::Sampling.is_supported(&gpu, Format::Bc1));
    let error = message(Texture::new(&gpu, TextureDesc::flat(Format::Bc7, [4, 4])));
    assert!(error.contains("textureCompressionBC"), "{error}");

    let (color, number) = (canvas::target(&gpu, Format::Rgba8)?, Buffer::zeroed(&gpu, 1)?);
    let (target, mut commands) =
        (Target::clear_if(&color, [1.0; 4], Condition::Zero(&number)), gpu.commands()?);
    let error = message(Pass::record(&mut commands, Some(target), None, |_| TestResult::Ok(())));
    assert!(error.contains("VK_EXT_conditional_rendering"), "{error}");
    commands.submit()?.wait()?;
    Ok(())
}

#[test]
fn without_multi_draw_each_indirect_draw_gets_a_call() -> TestResult {
    let gpu = common::gpu_without(&["multi_draw_indirect", "draw_indirect_count"]);
    let (canvas, indices) =
        (Canvas::new(&gpu, GraphicsDesc::default())?, Buffer::from_slice(&gpu, &[0, 1, 2])?);
    let column = |column: i32| DrawIndexed {
        index_count: 3,
        instance_count: 1,
        base_vertex: 3 * column,
        ..Default::default()
    };
    let draws = Buffer::from_slice(&gpu, &[column(1), column(5), column(3)])?;
    let (cells, counts) =
        canvas.cells(|pass| pass.draw_indexed_indirect(&indices, &draws, None))?;
    assert_eq!((cells, counts.draw_calls), (vec![[1, 0], [3, 0], [5, 0]], 3));
    let counted = canvas.cells(|pass| pass.draw_indexed_indirect(&indices, &draws, Some(&indices)));
    assert!(message(counted).contains("drawIndirectCount"));
    Ok(())
}
