//! From a shader's text, of so many lines, to its first result.

use massdraw::glam::Vec4;
use massdraw::gpgpu::ComputeShader;
use massdraw::{Buffer, Gpu, Material, MaterialShader};

use super::stage::{Stage, finish};
use crate::Result;
use crate::catalogue::Round;

/// Statements that stir a float `x`, and are both GLSL and HLSL. Cold ones have a number that no
/// cache has met, the driver's included.
fn statements(lines: usize, cold: bool) -> String {
    let seed = if cold { fastrand::f32() } else { 0.5 };
    (0..lines).map(|line| format!("x = sin(x * {line}.5) + {seed:.7};\n")).collect()
}

pub fn kernel(gpu: &Gpu, lines: usize, cold: bool) -> Result<Round> {
    let (gpu, values) = (gpu.clone(), Buffer::<f32>::zeroed(gpu, 64)?);
    Ok(Box::new(move || {
        let text = format!(
            "#pragma kernel Stir
            RWStructuredBuffer<float> Values;
            [numthreads(64, 1, 1)]
            void Stir(uint id : SV_DispatchThreadID) {{ float x = Values[id]; {} Values[id] = x; }}",
            statements(lines, cold)
        );
        let mut kernel = ComputeShader::from_source(&gpu, "stir.compute", &text)?.kernel("Stir")?;
        let mut commands = gpu.commands()?;
        kernel.set_buffer("Values", &values)?.dispatch_threads(&mut commands, values.len())?;
        finish(commands)
    }))
}

/// Gives a drawn batch a new custom material, and draws it again.
pub fn material(gpu: &Gpu, lines: usize, cold: bool) -> Result<Round> {
    let (mut stage, cubes) = Stage::with_cubes(gpu, 1000)?;
    Ok(Box::new(move || {
        let text = format!(
            "void vertex(inout Vertex v, Instance instance) {{
                float x = v.uv.x; {} v.passed.x = x; v.worldOffset.y = 0.1 * sin(x);
            }}
            void surface(inout Surface s, Fragment f, Instance instance) {{
                s.color.r *= f.passed.x;
            }}",
            statements(lines, cold)
        );
        let shader = stage.scene.add_shader(MaterialShader::from_source("stir.glsl", &text));
        let material = Material { shader, displacement: 0.1, ..Material::lit(Vec4::ONE) };
        stage.scene.batch_mut(cubes)?.material = stage.scene.add_material(material)?;
        stage.draw()
    }))
}
