use crate::cases::{Case, for_each_case, for_lengths};
use crate::common::TestResult;

/// Flags of a density from none to all, and the indices of those that count.
fn flags(case: &mut Case) -> (Vec<u32>, Vec<u32>) {
    let percent = [0, 1, 50, 50, 99, 100][case.rng.usize(..6)];
    let flags = case.values(|rng| u32::from(rng.u8(..100) < percent) << rng.u32(..32));
    let indices = (0..case.len as u32).filter(|&index| flags[index as usize] != 0).collect();
    (flags, indices)
}

fn check_elements<const WORDS: usize>(case: &mut Case) -> TestResult {
    let (flags, indices) = flags(case);
    let values = case.values(|rng| [(); WORDS].map(|()| rng.u32(..)));
    let (input, flags) = (case.buffer(&values)?, case.buffer(&flags)?);
    let (output, kept) = (case.output(case.capacity)?, case.output(1)?);
    case.run(|primitives, commands, count| {
        primitives.compact(commands, &input, &flags, &output, &kept, count)
    })?;
    let expected: Vec<_> = indices.iter().map(|&index| values[index as usize]).collect();
    kept.assert_starts_with(&[expected.len() as u32])?;
    output.assert_starts_with(&expected)
}

fn check_indices(case: &mut Case) -> TestResult {
    let (flags, indices) = flags(case);
    let (flags, output, kept) =
        (case.buffer(&flags)?, case.output(case.capacity)?, case.output(1)?);
    case.run(|primitives, commands, count| {
        primitives.compact_indices(commands, &flags, &output, &kept, count)
    })?;
    kept.assert_starts_with(&[indices.len() as u32])?;
    output.assert_starts_with(&indices)
}

#[test]
fn compacted_words_match_the_cpu() -> TestResult {
    for_each_case(check_elements::<1>)
}

#[test]
fn compacted_structs_match_the_cpu() -> TestResult {
    for_each_case(check_elements::<3>)
}

#[test]
fn compacted_indices_match_the_cpu() -> TestResult {
    for_each_case(check_indices)
}

#[test]
fn a_compaction_of_many_tiles_matches_the_cpu() -> TestResult {
    for_lengths(&[3_000_017], check_elements::<1>)
}
