use gpgpu::primitives::{Count, NeighbourGrid, PositionAt, Primitives, Reduction};
use gpgpu::{Buffer, Commands};
use massdraw_memory::bytes_in_use;

use crate::cases::assert_same;
use crate::common::{self, TestResult};

#[test]
fn steady_frames_allocate_nothing() -> TestResult {
    let gpu = common::gpu();
    let (mut primitives, mut grid) = (Primitives::new(&gpu)?, NeighbourGrid::new(&gpu)?);
    let (keys, values) = (Buffer::<u32>::zeroed(&gpu, 20_000)?, Buffer::zeroed(&gpu, 20_000)?);
    let points = Buffer::<[f32; 2]>::zeroed(&gpu, 20_000)?;
    let (counter, result) = (Buffer::from_slice(&gpu, &[9000])?, Buffer::zeroed(&gpu, 1)?);
    let mut frame = |commands: &mut Commands| {
        let count = Count::Gpu(&counter);
        primitives.reduce(commands, Reduction::Max, &keys, &result, count)?;
        primitives.exclusive_scan(commands, &keys, &values, count)?;
        primitives.compact_indices(commands, &keys, &values, &result, count)?;
        primitives.sort_pairs(commands, &keys, &values, count)?;
        grid.build(commands, &points, PositionAt::Xy(0), 1.0, count)
    };
    let mut commands = gpu.commands()?;
    frame(&mut commands)?;
    commands.submit()?;
    gpu.finish()?;

    // The recording keeps all that it uses, so memory that was replaced would show too.
    let (before, mut commands) = (bytes_in_use(&gpu), gpu.commands()?);
    frame(&mut commands)?;
    assert_eq!(bytes_in_use(&gpu), before);
    Ok(())
}

#[test]
fn scratch_may_grow_between_calls_that_run_in_another_order_or_never() -> TestResult {
    let gpu = common::gpu();
    let mut primitives = Primitives::new(&gpu)?;
    let mut recorded = Vec::new();
    for len in [10_000u32, 30_000, 90_000] {
        let keys = Buffer::from_slice(&gpu, &(0..len).rev().collect::<Vec<_>>())?;
        let (sum, mut commands) = (Buffer::zeroed(&gpu, 1)?, gpu.commands()?);
        primitives.sort(&mut commands, &keys, Count::All)?;
        primitives.reduce(&mut commands, Reduction::Sum, &keys, &sum, Count::All)?;
        recorded.push((commands, keys, sum));
    }
    drop((primitives, recorded.remove(1)));
    for (commands, keys, sum) in recorded.into_iter().rev() {
        commands.submit()?;
        let sorted: Vec<_> = (0..keys.len() as u32).collect();
        assert_same(&keys.read()?, &sorted);
        assert_eq!(sum.read()?, [sorted.iter().sum::<u32>()]);
    }
    Ok(())
}
