//! Memory stays flat while everything in a scene comes and goes.

use std::collections::VecDeque;

use fastrand::Rng;
use massdraw::glam::{Mat4, Vec3};
use massdraw::{
    Batch, BatchId, Blend, Material, MaterialId, Mesh, ModelId, Piece, Raster, Storage,
};
use massdraw::{Gpu, GpuOptions, TextureOptions, Transform, View, bytes_in_use};
use massdraw_device::FramesInFlight;

use crate::child::alone;
use crate::common::TestResult;
use crate::picture::*;
use crate::studio::*;

/// A way to count memory, and what the last quarter of a run may add to the second.
struct Gauge {
    name: &'static str,
    read: fn(&Gpu) -> TestResult<u64>,
    slack: u64,
}

/// The slack is some staging blocks.
const ON_GPU: Gauge = Gauge { name: "GPU", read: |gpu| Ok(bytes_in_use(gpu)?), slack: 3 << 20 };
const ALLOCATED: Gauge =
    Gauge { name: "allocated", read: |_| Ok(allocated_bytes()), slack: 3 << 20 };
/// This also sees what drivers map for themselves, but settles only in a long run: `malloc` keeps
/// hundreds of megabytes that lavapipe's compiler has freed, and they become resident bit by bit.
const RESIDENT: Gauge = Gauge { name: "resident", read: |_| Ok(resident_bytes()), slack: 24 << 20 };

/// A part of a world that is streamed in and out.
struct Region {
    model: ModelId,
    glass: MaterialId,
    batches: [Batch<Transform>; 2],
    scenery: BatchId,
}

impl Region {
    fn add(studio: &mut Studio, random: &mut Rng) -> TestResult<Self> {
        let mut image = || plain(random.u32(16..64), [random.u8(..), random.u8(..), 200, 255]);
        let (skin, pane, scene) = (image(), image(), &mut studio.scene);
        let model = scene.add_model(&textured(Mesh::sphere(random.u32(3..7)), skin))?;
        let texture = scene.add_texture(&pane, TextureOptions::default())?;
        let glass =
            scene.add_material(Material { texture, ..flat(WHITE).blended(Blend::ALPHA) })?;
        let mut batch = |storage, model| {
            scene.add_batch_in(
                storage,
                model,
                &jumble(random.u64(..), random.usize(8..40), 60.0, 9.0),
            )
        };
        let batches = [batch(Storage::Buffer, model)?, batch(Storage::Texture, ModelId::QUAD)?];
        scene.batch_mut(batches[1])?.material = glass;
        let (mesh, material) = (&Mesh::plane(random.u32(20..32)), MaterialId::NONE);
        let scenery =
            scene.add_static_batch(&[Piece { mesh, material, transform: Mat4::IDENTITY }])?;
        assert!(model.number().max(glass.number()).max(texture.number()) < 20);
        Ok(Self { model, glass, batches, scenery })
    }

    fn remove(self, studio: &mut Studio) -> TestResult {
        let scene = &mut studio.scene;
        self.batches.into_iter().try_for_each(|batch| scene.remove_batch(batch))?;
        scene.remove_batch(self.scenery)?;
        scene.remove_model(self.model)?;
        let texture = scene.material(self.glass)?.texture;
        scene.remove_material(self.glass)?;
        Ok(scene.remove_texture(texture)?)
    }
}

/// The bytes that Rust, the driver and its layers hold from `malloc`, or zero without glibc.
#[allow(unsafe_code, reason = "only the C library knows what the driver holds")]
fn allocated_bytes() -> u64 {
    std::cfg_select! {
        all(target_os = "linux", target_env = "gnu") => {
            // SAFETY: it takes no arguments, and locks each arena while it counts.
            let heap = unsafe { libc::mallinfo() };
            u64::from(heap.uordblks as u32) + u64::from(heap.hblkhd as u32)
        }
        _ => 0,
    }
}

/// The bytes of this process that are in memory, or zero where the system has no such file.
fn resident_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    1024 * line.and_then(|it| it.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}

fn soak(
    studio: &mut Studio,
    frames: usize,
    frames_per_region: usize,
    gauges: &[Gauge],
) -> TestResult {
    let (random, mut in_flight) = (&mut Rng::with_seed(1), FramesInFlight::new(2));
    let mut regions: VecDeque<_> =
        (0..4).map(|_| Region::add(studio, random)).collect::<Result<_, _>>()?;
    // One batch lasts throughout, with clusters, while its instances come and go.
    let far = (0..5000).map(|it| Vec3::X * (100 + it) as f32);
    let lasting = studio.batch(ModelId::QUAD, &far.collect::<Vec<_>>())?;
    let mut floors = vec![[u64::MAX; 4]; gauges.len()];
    for frame in 0..frames {
        if frame % frames_per_region == 0 {
            regions.pop_front().expect("four are kept").remove(studio)?;
            regions.push_back(Region::add(studio, random)?);
        }
        let scene = &mut studio.scene;
        for _ in 0..4 {
            scene.remove(scene.handle(lasting, random.usize(..5000))?)?;
            let handle = scene.add(lasting, scatter(random, 5000.0))?;
            scene.set_hidden(handle, random.bool())?;
        }
        scene.extend(regions[0].batches[frame % 2], &jumble(random.u64(..), 3, 60.0, 9.0))?;
        match frame % 20 {
            3 => studio.view = View::new(&studio.gpu, [EDGE; 2])?,
            7 => studio.view.resize([random.u32(1..EDGE), random.u32(1..EDGE)])?,
            11 => studio.view.settings.raster = RASTERISERS[random.usize(..2)],
            15 => studio.view.settings.raster = Raster::Auto,
            _ => {}
        }
        let mut commands = studio.gpu.commands()?;
        studio.view.render(&mut commands, &studio.scene, &studio.camera)?;
        if frame % 4 == 0 {
            drop(studio.view.pick(&mut commands, &studio.scene, [0, 0])?);
        }
        if frame % 13 != 0 {
            in_flight.push(commands.submit()?)?;
        } else {
            drop(commands);
        }
        if frame % 20 == 5 {
            assert!(covered(&studio.shoot()?) > 0);
            studio.gpu.finish()?;
            for (gauge, floors) in gauges.iter().zip(&mut floors) {
                let floor = &mut floors[4 * frame / frames];
                *floor = (gauge.read)(&studio.gpu)?.min(*floor);
            }
        }
    }
    for (Gauge { name, slack, .. }, floors) in gauges.iter().zip(floors) {
        println!("the fewest {name} bytes in each quarter: {floors:?}");
        assert!(floors[3] <= floors[1] + slack, "{name} memory grows");
    }
    Ok(())
}

#[test]
fn memory_is_flat_over_four_hundred_frames() -> TestResult {
    alone(|| by_default(|studio| soak(studio, 400, 2, &[ON_GPU, ALLOCATED])))
}

/// Without validation, since the layer 1.3.239 itself keeps over a kilobyte of each frame.
#[test]
#[ignore = "takes minutes"]
fn memory_is_flat_over_a_hundred_thousand_frames() -> TestResult {
    let options = GpuOptions { validation: false, ..GpuOptions::default() };
    let gauges = [ON_GPU, ALLOCATED, RESIDENT];
    alone(|| soak(&mut Studio::new(&Gpu::with(&options)?)?, 100_000, 10, &gauges))
}
