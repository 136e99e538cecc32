//! Moves instances with a kernel.

use bench_shared::FRAME_TIME;
use bytemuck::Pod;
use massdraw::glam::vec2;
use massdraw::gpgpu::ComputeShader;
use massdraw::{Batch, Scene, Storage};

use super::Update;
use crate::Result;

/// Moves each instance, which starts with x and y, by [`bench_shared::wave`].
pub fn waves<T: Pod>(scene: &Scene, storage: Storage, batches: &[Batch<T>]) -> Result<Update> {
    let options = storage.kernel_options().define("INSTANCE_WORDS", size_of::<T>() / 4);
    let text = include_str!("waves.compute");
    let shader = ComputeShader::from_source_with(scene.gpu(), "waves.compute", text, &options)?;
    let mut kernels = Vec::new();
    for &batch in batches {
        let mut kernel = shader.kernel("Wave")?;
        kernel.set_buffer("Instances", scene.instances(batch)?)?;
        kernels.push((kernel, scene.batch_len(batch)?));
    }
    Ok(Box::new(move |commands, scene| {
        let times = vec2(scene.time - FRAME_TIME, scene.time);
        for (kernel, len) in &mut kernels {
            kernel.set("Times", times)?.dispatch_threads(commands, *len)?;
        }
        Ok(())
    }))
}
