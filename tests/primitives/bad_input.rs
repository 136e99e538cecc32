use gpgpu::primitives::{Bins, Count, Error, NeighbourGrid, PositionAt, Primitives, Reduction};
use massdraw_memory::Buffer;

use crate::common::{self, TestResult, message};

#[test]
fn lengths_must_match() -> TestResult {
    let gpu = common::gpu();
    let (mut primitives, mut commands) = (Primitives::new(&gpu)?, gpu.commands()?);
    let (ten, nine) = (Buffer::<u32>::zeroed(&gpu, 10)?, Buffer::<u32>::zeroed(&gpu, 9)?);
    assert_eq!(
        message(primitives.exclusive_scan(&mut commands, &ten, &nine, Count::All)),
        "`output` has 9 elements, but needs 10"
    );
    assert_eq!(
        primitives.sort_pairs(&mut commands, &nine, &ten, Count::All),
        Err(Error::WrongLength { name: "values", len: 10, wanted: 9 })
    );
    assert_eq!(
        primitives.reduce(&mut commands, Reduction::Sum, &ten, &nine, Count::All),
        Err(Error::WrongLength { name: "result", len: 9, wanted: 1 })
    );
    assert_eq!(
        primitives.sort(&mut commands, &ten, Count::Gpu(&nine.slice(..0)?)),
        Err(Error::WrongLength { name: "count", len: 0, wanted: 1 })
    );
    Ok(())
}

#[test]
fn what_is_written_must_not_overlap() -> TestResult {
    let gpu = common::gpu();
    let (mut primitives, mut commands) = (Primitives::new(&gpu)?, gpu.commands()?);
    let all = Buffer::<u32>::zeroed(&gpu, 21)?;
    let (low, high, last) = (all.slice(..10)?, all.slice(10..20)?, all.slice(20..)?);
    assert_eq!(
        primitives.inclusive_scan(&mut commands, &low, &all.slice(9..19)?, Count::All),
        Err(Error::Overlap { written: "output", other: "input" })
    );
    assert_eq!(
        primitives.compact_indices(&mut commands, &low, &high, &last, Count::Gpu(&last)),
        Err(Error::Overlap { written: "kept", other: "count" })
    );
    // Values may be their own flags.
    assert_eq!(primitives.compact(&mut commands, &low, &low, &high, &last, Count::All), Ok(()));
    Ok(())
}

#[test]
fn another_devices_buffer_or_commands_are_refused() -> TestResult {
    let (gpu, other) = (common::gpu(), common::gpu());
    let mut primitives = Primitives::new(&gpu)?;
    let (ours, theirs) = (Buffer::<u32>::zeroed(&gpu, 4)?, Buffer::<u32>::zeroed(&other, 4)?);
    assert_eq!(
        primitives.sort_pairs(&mut gpu.commands()?, &ours, &theirs, Count::All),
        Err(Error::WrongDevice { name: "values" })
    );
    assert_eq!(
        primitives.sort(&mut other.commands()?, &ours, Count::All),
        Err(Error::WrongDevice { name: "commands" })
    );
    Ok(())
}

#[test]
fn elements_must_be_whole_aligned_words() -> TestResult {
    let gpu = common::gpu();
    let (mut primitives, mut commands) = (Primitives::new(&gpu)?, gpu.commands()?);
    let (words, kept) = (Buffer::<u32>::zeroed(&gpu, 4)?, Buffer::zeroed(&gpu, 1)?);
    let shorts = Buffer::<u16>::zeroed(&gpu, 8)?;
    let (input, output) = (shorts.slice(..4)?, shorts.slice(4..)?);
    assert_eq!(
        message(primitives.compact(&mut commands, &input, &words, &output, &kept, Count::All)),
        "`input` has elements of 2 bytes, but needs a multiple of 4"
    );
    assert_eq!(
        primitives.sort_pairs(&mut commands, &words, &Buffer::<u64>::zeroed(&gpu, 4)?, Count::All),
        Err(Error::WrongElement { name: "values", size: 8, wanted: "4" })
    );
    assert_eq!(
        primitives.sort(&mut commands, &shorts.slice(1..5)?.cast::<u32>()?, Count::All),
        Err(Error::Misaligned { name: "keys", offset: 2 })
    );
    Ok(())
}

#[test]
fn parameters_must_make_sense() -> TestResult {
    let gpu = common::gpu();
    let (mut primitives, mut commands) = (Primitives::new(&gpu)?, gpu.commands()?);
    let (floats, words) = (Buffer::<f32>::zeroed(&gpu, 4)?, Buffer::<u32>::zeroed(&gpu, 4)?);
    assert_eq!(
        primitives.sort_by_low_bits(&mut commands, &words, 33, Count::All),
        Err(Error::TooManyBits(33))
    );
    for (start, width) in [(0.0, 0.0), (0.0, -1.0), (f32::NAN, 1.0), (0.0, f32::INFINITY)] {
        assert_eq!(
            primitives.histogram(&mut commands, Bins { start, width }, &floats, &words, Count::All),
            Err(Error::BadBins)
        );
    }
    Ok(())
}

#[test]
fn a_grid_needs_a_position_within_the_element_and_a_usable_radius() -> TestResult {
    let gpu = common::gpu();
    let (mut grid, mut commands) = (NeighbourGrid::new(&gpu)?, gpu.commands()?);
    let points = Buffer::<[f32; 4]>::zeroed(&gpu, 4)?;
    let mut build =
        |position, radius| grid.build(&mut commands, &points, position, radius, Count::All);
    for position in
        [PositionAt::Xyz(8), PositionAt::Xy(12), PositionAt::Xy(2), PositionAt::Xy(usize::MAX - 3)]
    {
        assert_eq!(build(position, 1.0), Err(Error::BadPosition { position, size: 16 }));
    }
    for radius in [0.0, -1.0, 1e-30, 1e30, f32::INFINITY] {
        assert_eq!(build(PositionAt::Xyz(4), radius), Err(Error::BadRadius(radius)));
    }
    Ok(())
}
