//! No list and no binding loses instances when it is full.

use massdraw::glam::{Mat4, Vec3, vec3};
use massdraw::gpgpu::ComputeShader;
use massdraw::{Blend, Camera, Mesh, ModelId, Storage};

use crate::common::{TestResult, message};
use crate::picture::*;
use crate::studio::*;

/// Every instance shows with all its parts, so each list holds its worst case.
#[test]
fn full_lists_lose_nothing_as_a_batch_grows_between_frames() -> TestResult {
    on_every_path(|studio| {
        let glass = studio.scene.add_material(flat(BLUE).blended(Blend::ALPHA))?;
        let (red, green) = (studio.paint(RED)?, studio.paint(GREEN)?);
        let [a, b, c] =
            [0.0, 1.0, 2.0].map(|x| Mesh::quad().transformed(Mat4::from_translation(Vec3::X * x)));
        let model = studio.scene.add_parts(&[(&a, red), (&b, green), (&c, glass)])?;
        let batch = studio.batch(model, &[])?;
        studio.view.resize([3 * 128, 128])?;
        studio.camera = Camera::pixels();
        let place = |it: usize| vec3((it % 128 * 3) as f32 + 0.5, (it / 128) as f32 + 0.5, 0.0);
        for len in [1, 255, 256, 257, 4097, 128 * 128] {
            let added: Vec<_> = (studio.scene.batch_len(batch)?..len).map(place).collect();
            studio.scene.extend(batch, &added)?;
            for merged in [true, false] {
                studio.view.settings.dynamic_batching = merged;
                let picture = studio.shoot()?;
                assert_eq!([RED, GREEN, BLUE].map(|it| count(&picture, it)), [len; 3]);
            }
        }
        Ok(())
    })
}

#[test]
fn a_batch_that_no_binding_holds_is_refused_by_a_kernel_with_both_sizes() -> TestResult {
    by_default(|studio| {
        let limit = u64::from(studio.gpu.limits().core.max_storage_buffer_range);
        if limit >= 192_000_000 {
            eprintln!("skipped: a binding holds {limit} bytes on this device");
            return Ok(());
        }
        let batch =
            studio.scene.add_zeroed_batch::<Vec3>(Storage::Buffer, ModelId::QUAD, 16_000_000)?;
        let text = "#pragma kernel Lift\nRWStructuredBuffer<float3> Places;
            [numthreads(64, 1, 1)] void Lift(uint i : SV_DispatchThreadID) { Places[i].y += 1; }";
        let mut lift =
            ComputeShader::from_source(&studio.gpu, "lift.compute", text)?.kernel("Lift")?;
        let (mut commands, instances) = (studio.gpu.commands()?, studio.scene.instances(batch)?);
        let refusal = message(
            lift.set_buffer("Places", instances)
                .and_then(|it| it.dispatch_threads(&mut commands, 16_000_000)),
        );
        assert!(refusal.contains("192000000") && refusal.contains(&limit.to_string()), "{refusal}");
        Ok(())
    })
}
