use gpgpu::Buffer;
use gpgpu::primitives::{Count, Number, Primitives, Reduction};

use crate::cases::{Case, for_each_case, for_lengths, small_float};
use crate::common::{self, TestResult};

fn check_scans<T: Number>(case: &mut Case, values: Vec<T>, add: fn(T, T) -> T) -> TestResult {
    let mut sums = vec![T::zeroed()];
    for (index, &value) in values[..case.len].iter().enumerate() {
        sums.push(add(sums[index], value));
    }
    let (input, total) = (case.buffer(&values)?, case.output(1)?);
    let [inclusive, exclusive, beside_total] = [(); 3].map(|()| case.output(case.capacity));
    let (inclusive, exclusive, beside_total) = (inclusive?, exclusive?, beside_total?);
    case.run(|primitives, commands, count| {
        primitives.inclusive_scan(commands, &input, &inclusive, count)?;
        primitives.exclusive_scan(commands, &input, &exclusive, count)?;
        primitives.exclusive_scan_with_total(commands, &input, &beside_total, &total, count)
    })?;
    inclusive.assert_starts_with(&sums[1..])?;
    exclusive.assert_starts_with(&sums[..case.len])?;
    beside_total.assert_starts_with(&sums[..case.len])?;
    total.assert_starts_with(&sums[case.len..])
}

fn check_unsigned(case: &mut Case) -> TestResult {
    let values = case.values(|rng| rng.u32(..));
    check_scans(case, values, u32::wrapping_add)
}

fn check_floats(case: &mut Case) -> TestResult {
    let values = case.values(small_float);
    check_scans(case, values, |a, b| a + b)
}

#[test]
fn integer_scans_match_the_cpu() -> TestResult {
    for_each_case(|case| {
        check_unsigned(case)?;
        let values = case.values(|rng| rng.i32(..));
        check_scans(case, values, i32::wrapping_add)
    })
}

#[test]
fn float_scans_match_the_cpu() -> TestResult {
    for_each_case(check_floats)
}

#[test]
fn a_scan_of_many_tiles_matches_the_cpu() -> TestResult {
    for_lengths(&[3_000_017], check_unsigned)
}

#[test]
fn a_scan_ends_and_is_right_when_groups_stall() -> TestResult {
    for_lengths(&[100_003], |case| {
        case.primitives.inject_stalls();
        check_unsigned(case)?;
        check_floats(case)
    })
}

/// On lavapipe this is more than a binding holds, more tiles than fit in a row of groups, and as
/// many words as a looping thread is ever given.
#[test]
fn half_a_gibibyte_is_scanned_reduced_and_compacted() -> TestResult {
    const LEN: u32 = (1 << 27) + 5;
    let gpu = common::gpu();
    let (mut primitives, mut commands) = (Primitives::new(&gpu)?, gpu.commands()?);
    let (ones, sums) = (Buffer::zeroed(&gpu, LEN as usize)?, Buffer::zeroed(&gpu, LEN as usize)?);
    let (counter, total) = (Buffer::from_slice(&gpu, &[LEN])?, Buffer::<u32>::zeroed(&gpu, 1)?);
    ones.fill(&mut commands, 1)?;
    primitives.inclusive_scan(&mut commands, &ones, &sums, Count::Gpu(&counter))?;
    primitives.reduce(&mut commands, Reduction::Sum, &sums, &total, Count::All)?;
    commands.submit()?;
    assert_eq!(sums.slice(sums.len() - 2..)?.read()?, [LEN - 1, LEN]);
    assert_eq!(total.read()?, [(u64::from(LEN) * u64::from(LEN + 1) / 2) as u32]);

    let (flags, indices, mut commands) = (sums, ones, gpu.commands()?);
    flags.write(7, &[0])?;
    primitives.compact_indices(&mut commands, &flags, &indices, &total, Count::All)?;
    commands.submit()?;
    assert_eq!(total.read()?, [LEN - 1]);
    assert_eq!(indices.slice(indices.len() - 3..)?.read()?, [LEN - 2, LEN - 1, 1]);
    Ok(())
}
