//! Instances that kernels write, and users' own memory drawn in place.

use bytemuck::{Pod, Zeroable};
use gpgpu::{ComputeShader, CounterBuffer, Kernel};
use massdraw::glam::{Vec3, vec3};
use massdraw::{
    Affine, Batch, Buffer, Field, Format, Instance, Layout, ModelId, Pose, Scaled, Source,
};
use massdraw::{Texture, TextureDesc, Transform, instance_layout};

use crate::common::{TestResult, message};
use crate::picture::*;
use crate::studio::*;

/// The same statement, run once per instance `i`, as a kernel in each language.
fn kernels<T>(studio: &Studio, batch: Batch<T>, statement: &str) -> TestResult<[Kernel; 2]> {
    let hlsl = format!(
        "#pragma kernel main\n#include \"massdraw/instances.hlsl\"\n\
         [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {{ {statement} }}"
    );
    let glsl = format!(
        "#version 460\n#include \"massdraw/instances.glsl\"\nlayout(local_size_x = 64) in;\n\
         void main() {{ uint i = gl_GlobalInvocationID.x; {} }}",
        statement.replace("float4", "vec4").replace("float3", "vec3")
    );
    let [hlsl, glsl] =
        [("move.compute", hlsl), ("move.comp", glsl)].map(|(name, text)| -> TestResult<_> {
            let mut kernel = ComputeShader::from_source_with(
                &studio.gpu,
                name,
                &text,
                &studio.storage.kernel_options(),
            )?
            .kernel("main")?;
            kernel.set_buffer("Instances", studio.scene.instances(batch)?)?;
            Ok(kernel)
        });
    Ok([hlsl?, glsl?])
}

fn run(studio: &Studio, kernel: &mut Kernel, threads: usize) -> TestResult {
    let mut commands = studio.gpu.commands()?;
    kernel.dispatch_threads(&mut commands, threads)?;
    commands.submit()?;
    Ok(())
}

/// Checks that `statement` does to each instance what `twin` does, in both languages.
fn check<T: Instance + PartialEq + std::fmt::Debug>(
    studio: &mut Studio,
    statement: &str,
    twin: impl Fn(T) -> T,
) -> TestResult {
    // Enough to wrap around the rows of a data texture.
    let floats: Vec<_> = (0..5000 * size_of::<T>() / 4).map(|it| it as f32).collect();
    let mut instances: Vec<T> = bytemuck::pod_collect_to_vec(&floats);
    let batch = studio.batch(ModelId::QUAD, &instances)?;
    for mut kernel in kernels(studio, batch, statement)? {
        run(studio, &mut kernel, instances.len())?;
        instances = instances.into_iter().map(&twin).collect();
        assert!(studio.scene.read(batch)? == instances, "{statement}");
    }
    Ok(())
}

#[test]
fn the_headers_read_and_write_every_layout_in_either_store() -> TestResult {
    by_default(|studio| {
        for storage in [massdraw::Storage::Buffer, massdraw::Storage::Texture] {
            studio.storage = storage;
            check(studio, "storePosition(i, loadPosition(i).zxy + 1.0);", |it: Vec3| {
                vec3(it.z, it.x, it.y) + 1.0
            })?;
            check(studio, "storeScaled(i, loadScaled(i) * float4(1, 1, 1, 2));", |it: Scaled| {
                Scaled { scale: it.scale * 2.0, ..it }
            })?;
            check(
                studio,
                "Pose p = loadPose(i); p.scale += p.rotation.w; p.position.x = 3.0; storePose(i, p);",
                |it: Pose| Pose {
                    scale: it.scale + it.rotation[3],
                    position: it.position.with_x(3.0),
                    ..it
                },
            )?;
            check(
                studio,
                "Transform t = loadTransform(i); t.scale += t.rotation.xyz; storeTransform(i, t);",
                |it: Transform| Transform {
                    scale: it.scale + Vec3::from_slice(&it.rotation),
                    ..it
                },
            )?;
            check(studio, "storeAffineRow(i, 2u, loadAffineRow(i, 1u));", |it: Affine| Affine {
                rows: [0, 1, 1].map(|row| it.rows[row]),
            })?;
        }
        Ok(())
    })
}

#[test]
fn an_instance_moved_a_thousand_units_is_drawn_in_that_frame() -> TestResult {
    on_every_path(|studio| {
        // Enough still instances for clusters, whose bounds must then follow.
        let batch = studio
            .quads(flat(RED), &vec![Scaled { position: Vec3::X * 1000.0, scale: 8.0 }; 5000])?;
        assert_eq!(studio.measure()?.culled_in_clusters_outside, 5000);
        studio.scene.write(batch, 77, &[Scaled { position: Vec3::ZERO, scale: 8.0 }])?;
        assert_eq!(count(&studio.shoot()?, RED), 64);
        studio.scene.write(
            batch,
            100,
            &[Scaled { position: Vec3::X * 2000.0, scale: 8.0 }; 100],
        )?;
        for _ in 0..10 {
            studio.measure()?;
        }
        assert!(studio.measure()?.culled_in_clusters_outside > 4000, "it has come to rest");

        let [mut kernel, _] =
            kernels(studio, batch, "if (i == 4321u) storeScaled(i, float4(20, 0, 0, 4));")?;
        let mut commands = studio.gpu.commands()?;
        kernel.dispatch_threads(&mut commands, 5000)?;
        studio.view.render(&mut commands, &studio.scene, &studio.camera)?;
        commands.submit()?;
        assert_eq!(count(&studio.view.read()?, RED), 64 + 16);
        Ok(())
    })
}

#[test]
fn a_cpu_edit_uploads_one_instance_and_leaves_a_kernels_writes() -> TestResult {
    on_every_path(|studio| {
        let batch = studio.batch(ModelId::QUAD, &[Scaled::zeroed(); 100])?;
        let [mut kernel, _] = kernels(studio, batch, "storeScaled(i, float4(i, 0, 0, 1));")?;
        studio.measure()?;
        // All in one submit: the edit and the growth must still come after the kernel.
        let mut commands = studio.gpu.commands()?;
        kernel.dispatch_threads(&mut commands, 100)?;
        let (before, seven) =
            (studio.scene.bytes_uploaded(), Scaled { position: Vec3::ONE, scale: 7.0 });
        studio.scene.set(studio.scene.handle(batch, 7)?, seven)?;
        assert_eq!(studio.scene.bytes_uploaded() - before, 16);
        studio.scene.extend(batch, &[seven; 9000])?;
        commands.submit()?;
        let wanted = |index: usize, edited: bool| {
            if edited { seven } else { Scaled { position: Vec3::X * index as f32, scale: 1.0 } }
        };
        let found = studio.scene.read(batch)?;
        assert!((0..9100).all(|index| found[index] == wanted(index, index == 7 || index >= 100)));

        // The kernel follows the batch to its larger memory.
        run(studio, &mut kernel, 9100)?;
        assert_eq!(studio.scene.read(batch)?[9099], wanted(9099, false));
        Ok(())
    })
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Boid {
    velocity: Vec3,
    position: Vec3,
    size: f32,
}
instance_layout!(Boid { position: Position, size: UniformScale });

/// A source that holds `boids`, in the studio's kind of memory.
fn source_of(studio: &Studio, boids: &[Boid]) -> TestResult<Source> {
    if studio.storage == massdraw::Storage::Buffer {
        // A slice, to start off any alignment but a word's.
        let buffer = Buffer::from_slice(&studio.gpu, &[&[Boid::zeroed()], boids].concat())?;
        return Ok(Source::buffer(&buffer.slice(1..)?, Boid::LAYOUT)?);
    }
    // Two texels each, in rows of three, so that instances straddle rows and layers.
    let mut words = vec![0u32; 4 * 3 * 2];
    for (boid, texels) in boids.iter().zip(words.chunks_mut(8)) {
        texels[..7].copy_from_slice(bytemuck::cast_slice(&[*boid]));
    }
    let texture = Texture::new(&studio.gpu, TextureDesc::array(Format::Rgba32Float, [3, 1], 2))?;
    texture.write(&words)?;
    Ok(Source::texture(&texture, Boid::LAYOUT, boids.len())?)
}

#[test]
fn own_memory_is_drawn_in_place_counted_on_the_gpu_and_swapped() -> TestResult {
    on_every_path(|studio| {
        let boid = |x: f32, size| Boid { velocity: Vec3::NAN, position: Vec3::X * x, size };
        let batch = studio.scene.add_source(
            ModelId::QUAD,
            source_of(studio, &[boid(-20.0, 2.0), boid(0.0, 4.0), boid(20.0, 8.0)])?,
        )?;
        studio.scene.batch_mut(batch)?.material = studio.paint(RED)?;
        assert_eq!(count(&studio.shoot()?, RED), 4 + 16 + 64);

        let counter = Buffer::from_slice(&studio.gpu, &[99, 2u32])?;
        studio.scene.set_count(batch, Some(&counter.slice(1..)?))?;
        assert_eq!(count(&studio.shoot()?, RED), 4 + 16);
        counter.write(1, &[u32::MAX])?;
        assert_eq!(count(&studio.shoot()?, RED), 4 + 16 + 64);

        studio.scene.set_source(batch, source_of(studio, &[boid(0.0, 10.0)])?)?;
        assert_eq!(count(&studio.shoot()?, RED), 100);
        Ok(())
    })
}

#[test]
fn what_a_unity_kernel_appends_is_drawn() -> TestResult {
    by_default(|studio| {
        let text = "#pragma kernel Sow\nAppendStructuredBuffer<float3> Seeds;\n[numthreads(32, 1, 1)]\n\
                    void Sow(uint i : SV_DispatchThreadID) { if (i % 2 == 0) Seeds.Append(float3(i + 0.5, 0.5, 0)); }";
        let seeds = CounterBuffer::<Vec3>::new(&studio.gpu, 100)?;
        let mut kernel =
            ComputeShader::from_source(&studio.gpu, "sow.compute", text)?.kernel("Sow")?;
        run(studio, kernel.set_buffer("Seeds", &seeds)?, 32)?;
        let batch =
            studio.scene.add_source(ModelId::QUAD, Source::buffer(seeds.items(), Vec3::LAYOUT)?)?;
        studio.scene.set_count(batch, Some(seeds.count()))?;
        assert_eq!((covered(&studio.shoot()?), studio.measure()?.culled_outside), (16, 0));
        Ok(())
    })
}

#[test]
fn any_number_of_data_textures_draw_together() -> TestResult {
    on_every_path(|studio| {
        let quad = |index: usize, size| at(index as f32 * 8.0 - 28.0, 0.0, 0.0, size);
        let batches: Vec<_> = (0..8)
            .map(|index| studio.quads(flat(RED), &[quad(index, 2.0)]))
            .collect::<Result<_, _>>()?;
        assert_eq!(count(&studio.shoot()?, RED), 8 * 4);
        studio.scene.write(batches[7], 0, &[quad(7, 4.0)])?;
        assert_eq!(count(&studio.shoot()?, RED), 7 * 4 + 16);
        Ok(())
    })
}

#[test]
fn an_index_out_of_range_counts_as_none() -> TestResult {
    on_every_path(|studio| {
        studio
            .scene
            .add_texture(&massdraw::Image::from_fn([1, 1], |_, _| BLUE), Default::default())?;
        let wild = |number: u32| Tile {
            model: bytemuck::cast(number),
            material: bytemuck::cast(number),
            cell: bytemuck::cast(number),
            ..Tile::at(0.0, 0.0, 0.0, 8.0)
        };
        studio.quads(flat(RED), &[wild(2), wild(0x7fff_ffff), wild(u32::MAX)])?;
        assert_eq!(count(&studio.shoot()?, RED), 64);
        Ok(())
    })
}

#[test]
fn a_wrong_layout_or_source_is_refused_by_name() -> TestResult {
    by_default(|studio| {
        let buffer = Buffer::<Vec3>::zeroed(&studio.gpu, 4)?;
        let refusal = |layout| message(Source::buffer(&buffer, layout));
        assert!(refusal(Layout::new(16)).contains("16 bytes, but the Rust type has 12"));
        assert!(refusal(Layout::new(12).with(Field::Position, 4)).contains("Position at byte 4"));
        assert!(
            refusal(Layout::new(12).with(Field::Scale, 0).with(Field::UniformScale, 0))
                .contains("both Scale and UniformScale")
        );
        let texture = |format| Texture::new(&studio.gpu, TextureDesc::flat(format, [2, 2]));
        assert!(
            message(Source::texture(&texture(Format::Rgba8)?, Vec3::LAYOUT, 1))
                .contains("Rgba32Float")
        );
        assert!(
            message(Source::texture(&texture(Format::Rgba32Float)?, Vec3::LAYOUT, 5))
                .contains("5, past the limit of 4")
        );
        Ok(())
    })
}

#[test]
fn a_kernels_writes_follow_a_batch_that_grows_ahead_of_its_submit() -> TestResult {
    on_every_path(|studio| {
        // Whole groups, since the kernel has no guard.
        let batch = studio.batch(ModelId::QUAD, &[Vec3::X; 64])?;
        let [mut double, _] = kernels(studio, batch, "storePosition(i, 2.0 * loadPosition(i));")?;
        let (mut commands, mut wanted) = (studio.gpu.commands()?, vec![Vec3::X * 2.0; 64]);
        double.dispatch_threads(&mut commands, 64)?;
        // It outgrows its memory twice, and each time another submit carries that out.
        for added in [4096, 16_384] {
            (0..added).try_for_each(|_| studio.scene.add(batch, Vec3::Y).map(drop))?;
            wanted.resize(wanted.len() + added, Vec3::Y);
            assert_eq!(studio.scene.read(batch)?[0], Vec3::X);
            double.dispatch_threads(&mut commands, wanted.len())?;
            wanted.iter_mut().for_each(|position| *position *= 2.0);
        }
        commands.submit()?;
        assert!(studio.scene.read(batch)? == wanted);
        Ok(())
    })
}
