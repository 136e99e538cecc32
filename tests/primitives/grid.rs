use std::mem::offset_of;

use fastrand::Rng;
use glam::{UVec2, Vec3, Vec4};
use gpgpu::primitives::{Count, NeighbourGrid, PositionAt};
use gpgpu::{Buffer, CompileOptions, ComputeShader, Gpu, Kernel};

use crate::cases::assert_same;
use crate::common::{self, TestResult};

const GLSL: (&str, &str) = ("neighbours.comp", include_str!("neighbours.comp"));
const HLSL: (&str, &str) = ("neighbours.compute", include_str!("neighbours.compute"));
/// Coordinates are in quarters, so squared distances are exact, and some points are just this far.
const RADIUS: f32 = 1.25;
/// The searches that are compared with brute force.
const CENTRES: usize = 192;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Boid {
    mass: f32,
    position: Vec3,
    age: f32,
}

const XYZ: PositionAt = PositionAt::Xyz(offset_of!(Boid, position));
const XY: PositionAt = PositionAt::Xy(offset_of!(Boid, position));

/// A grid that is bound once, and then built again and again.
struct Searcher {
    gpu: Gpu,
    grid: NeighbourGrid,
    kernel: Kernel,
}

impl Searcher {
    fn new(gpu: &Gpu, (name, text): (&str, &str)) -> TestResult<Self> {
        let options = CompileOptions::default().headers(NeighbourGrid::HEADERS);
        let mut kernel =
            ComputeShader::from_source_with(gpu, name, text, &options)?.kernel("main")?;
        let grid = NeighbourGrid::new(gpu)?;
        grid.bind_to(&mut kernel)?;
        Ok(Self { gpu: gpu.clone(), grid, kernel })
    }

    /// Builds from `positions`, or from the first `gpu_count`, and checks searches around them.
    fn check(&mut self, positions: &[Vec3], at: PositionAt, gpu_count: Option<u32>) -> TestResult {
        let boid = |&position| Boid { mass: 1e9, position, age: -1e9 };
        let boids = Buffer::from_slice(&self.gpu, &positions.iter().map(boid).collect::<Vec<_>>())?;
        let counter = Buffer::from_slice(&self.gpu, gpu_count.as_slice())?;
        let count = gpu_count.map_or(Count::All, |_| Count::Gpu(&counter));
        let mut commands = self.gpu.commands()?;
        self.grid.build(&mut commands, &boids, at, RADIUS, count)?;
        commands.submit()?;

        let counted = positions.iter().take(gpu_count.unwrap_or(u32::MAX) as usize);
        let points: Vec<_> =
            counted.map(|&it| if at == XY { it.with_z(0.0) } else { it }).collect();
        self.check_searches(&points)
    }

    fn check_searches(&mut self, points: &[Vec3]) -> TestResult {
        let centres = points.iter().copied().chain(std::iter::repeat(Vec3::ZERO)).take(CENTRES);
        let centres: Vec<Vec4> = centres.map(|centre| centre.extend(0.0)).collect();
        let found = Buffer::<UVec2>::zeroed(&self.gpu, CENTRES)?;
        let visits = Buffer::<u32>::zeroed(&self.gpu, points.len())?;
        self.kernel.set_buffer("Centres", Buffer::from_slice(&self.gpu, &centres)?)?;
        self.kernel.set_buffer("Found", &found)?.set_buffer("Visits", &visits)?;
        let mut commands = self.gpu.commands()?;
        self.kernel.dispatch_threads(&mut commands, CENTRES.max(points.len()))?;
        commands.submit()?;

        let expected: Vec<_> =
            centres.iter().map(|it| brute_force(points, it.truncate())).collect();
        assert_same(&found.read()?, &expected);
        assert_same(&visits.read()?, &vec![1; points.len()]);
        Ok(())
    }
}

fn brute_force(points: &[Vec3], centre: Vec3) -> UVec2 {
    let near =
        (0u32..).zip(points).filter(|(_, it)| it.distance_squared(centre) <= RADIUS * RADIUS);
    near.fold(UVec2::ZERO, |sum, (index, _)| sum.wrapping_add(UVec2::new(1, index * index)))
}

/// Points within `reach` of the origin along each axis.
fn cloud(rng: &mut Rng, len: usize, reach: i32) -> Vec<Vec3> {
    let mut coordinate = || rng.i32(-4 * reach..=4 * reach) as f32 / 4.0;
    (0..len).map(|_| Vec3::new(coordinate(), coordinate(), coordinate())).collect()
}

#[test]
fn searches_match_brute_force_as_the_grid_grows_and_shrinks() -> TestResult {
    let (gpu, mut rng) = (common::gpu(), Rng::with_seed(1));
    for source in [GLSL, HLSL] {
        let mut searcher = Searcher::new(&gpu, source)?;
        searcher.check_searches(&[])?;
        for (len, reach) in [(1, 1), (20, 1), (33, 2), (1025, 5), (20_000, 12), (0, 1), (300, 1)] {
            searcher.check(&cloud(&mut rng, len, reach), XYZ, None)?;
        }
    }
    Ok(())
}

#[test]
fn only_the_points_that_the_gpu_counts_are_found() -> TestResult {
    let (gpu, mut rng) = (common::gpu(), Rng::with_seed(2));
    let mut searcher = Searcher::new(&gpu, GLSL)?;
    for count in [u32::MAX, 5000, 70, 1, 0] {
        searcher.check(&cloud(&mut rng, 9000, 6), XYZ, Some(count))?;
    }
    Ok(())
}

#[test]
fn a_flat_grid_ignores_what_follows_y() -> TestResult {
    let gpu = common::gpu();
    Searcher::new(&gpu, GLSL)?.check(&cloud(&mut Rng::with_seed(3), 5000, 30), XY, None)
}

#[test]
fn space_is_unbounded_and_points_that_are_not_finite_are_not_found() -> TestResult {
    let (gpu, mut rng) = (common::gpu(), Rng::with_seed(4));
    // The third is at the last distinct cell, and the fourth is where floats are half a unit apart.
    let places = [0.0, -1e5, RADIUS * 2_097_152.0, -8e6, 1e30, f32::INFINITY, f32::NAN];
    let mut points = cloud(&mut rng, 3000, 3);
    for point in &mut points {
        point[rng.usize(..3)] += places[rng.usize(..places.len())];
    }
    for source in [GLSL, HLSL] {
        Searcher::new(&gpu, source)?.check(&points, XYZ, None)?;
    }
    Ok(())
}
