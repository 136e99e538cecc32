//! Targets, depth and blending.

use massdraw_draw::{Blend, Compare, Depth, Error, GraphicsDesc, GraphicsPipeline, Pass, Target};
use massdraw_memory::{Format, Texture, TextureDesc};

use crate::canvas::{self, Canvas, position};
use crate::common::{self, TestResult, message};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

#[test]
fn depth_decides_what_shows_and_is_written_on_request() -> TestResult {
    let gpu = common::gpu();
    let depth = canvas::target(&gpu, Format::Depth32)?;
    // Red, green and blue are drawn at 0.25, 0.875 and 0.75, over a depth of 0.5.
    let cases = [
        (Compare::Less, true, RED, 0.25),
        (Compare::Greater, true, GREEN, 0.875),
        (Compare::Greater, false, BLUE, 0.5),
        (Compare::Always, true, BLUE, 0.75),
        (Compare::Equal, true, [0.0; 4], 0.5),
    ];
    for (compare, write, color, stored) in cases {
        let desc = GraphicsDesc { depth: Some(Depth { compare, write }), ..Default::default() };
        let (canvas, mut commands) = (Canvas::new(&gpu, desc)?, gpu.commands()?);
        let (over, under) = (Target::keep(&canvas.color), Target::clear(&depth, [0.5; 4]));
        Pass::record(&mut commands, Some(over), Some(under), |pass| {
            [(RED, 0.25), (GREEN, 0.875), (BLUE, 0.75)].into_iter().try_for_each(|(color, z)| {
                pass.bind(&canvas.pipeline, &canvas.look(color, z)?)?;
                pass.draw(0..3, 0..1)
            })
        })?;
        commands.submit()?;
        let at = position([0, 0]);
        let found = (canvas.color.read::<[u8; 4]>()?[at], depth.read::<f32>()?[at]);
        assert_eq!(found, (color.map(|it| (255.0 * it) as u8), stored), "{compare:?}, {write}");
    }
    Ok(())
}

#[test]
fn a_second_pass_blends_over_the_first() -> TestResult {
    let gpu = common::gpu();
    // (200, 0, 0) with an alpha of 0.2, over (50, 100, 0).
    for (blend, wanted) in [
        (None, [200, 0, 0, 51]),
        (Some(Blend::ALPHA), [80, 80, 0, 255]),
        (Some(Blend::PREMULTIPLIED), [240, 80, 0, 255]),
        (Some(Blend::ADDITIVE), [90, 100, 0, 255]),
    ] {
        let canvas = Canvas::new(&gpu, GraphicsDesc { blend, ..Default::default() })?;
        let mut commands = gpu.commands()?;
        let ground = Target::clear(&canvas.color, [50.0 / 255.0, 100.0 / 255.0, 0.0, 1.0]);
        Pass::record(&mut commands, Some(ground), None, |_| TestResult::Ok(()))?;
        Pass::record(&mut commands, Some(Target::keep(&canvas.color)), None, |pass| {
            pass.bind(&canvas.pipeline, &canvas.look([200.0 / 255.0, 0.0, 0.0, 0.2], 0.5)?)?;
            pass.draw(0..3, 0..1)
        })?;
        commands.submit()?;
        let pixels = canvas.color.read::<[u8; 4]>()?;
        assert_eq!([[0, 0], [1, 0]].map(|it| pixels[position(it)]), [wanted, [50, 100, 0, 255]]);
    }
    Ok(())
}

#[test]
fn each_misuse_has_its_error_and_leaves_the_commands_usable() -> TestResult {
    let gpu = common::gpu();
    let canvas = Canvas::new(&gpu, GraphicsDesc::default())?;
    let (color, depth) = (&canvas.color, &canvas::target(&gpu, Format::Depth32)?);
    let tiny = &Texture::new(&gpu, TextureDesc::flat(Format::Depth32, [1, 1]))?;
    let mut commands = gpu.commands()?;
    let mut attempt = |color: Option<_>, depth: Option<_>, binds: bool| {
        Pass::record(&mut commands, color.map(Target::keep), depth.map(Target::keep), |pass| {
            if binds {
                pass.bind(&canvas.pipeline, &canvas.look(RED, 0.5)?)?;
            }
            pass.draw(0..3, 0..1)
        })
    };
    assert!(message(attempt(None, None, true)).contains("there are none"));
    assert!(message(attempt(Some(color), Some(tiny), true)).contains("sizes differ"));
    assert!(message(attempt(Some(depth), Some(color), true)).contains("swapped"));
    assert!(matches!(attempt(Some(color), Some(depth), true), Err(Error::WrongTargets { .. })));
    assert_eq!(attempt(Some(color), None, false), Err(Error::NoPipeline));
    attempt(Some(color), None, true)?;
    commands.submit()?;
    assert_eq!(color.read::<[u8; 4]>()?[position([0, 0])], [255, 0, 0, 255]);
    Ok(())
}

#[test]
fn a_pipeline_refuses_shaders_and_formats_that_it_cannot_draw_with() -> TestResult {
    let gpu = common::gpu();
    let [vertex, fragment] = canvas::shaders()?;
    let desc = |format, blend| GraphicsDesc { color: Some(format), blend, ..Default::default() };
    let swapped = GraphicsPipeline::new(&gpu, &fragment, &vertex, &desc(Format::Rgba8, None));
    assert!(message(swapped).to_lowercase().contains("vertex"));
    let text = "#version 460
        layout(location = 0) in vec4 position;
        void main() { gl_Position = position; }";
    let with_attribute = canvas::compile(massdraw_shader::Stage::Vertex, text)?;
    let made = GraphicsPipeline::new(&gpu, &with_attribute, &fragment, &desc(Format::Rgba8, None));
    assert_eq!(made.err(), Some(Error::VertexAttributes));
    for (format, blend) in [(Format::Depth32, None), (Format::R32Uint, Some(Blend::ALPHA))] {
        let error = message(GraphicsPipeline::new(&gpu, &vertex, &fragment, &desc(format, blend)));
        assert!(error.contains(&format!("{format:?}")), "{error}");
    }
    Ok(())
}
