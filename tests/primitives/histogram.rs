use gpgpu::primitives::{Bins, Number};

use crate::cases::{Case, for_each_case, for_lengths};
use crate::common::TestResult;

/// The twin works in `f64`, which is exact for these values.
fn check<T: Number + Into<f64>>(case: &mut Case, bins: Bins<T>, values: &[T]) -> TestResult {
    let mut expected = vec![0u32; [0, 1, 256, 256, 5000][case.rng.usize(..5)]];
    for &value in &values[..case.len] {
        let bin = ((value.into() - bins.start.into()) / bins.width.into()).floor();
        if (0.0..expected.len() as f64).contains(&bin) {
            expected[bin as usize] += 1;
        }
    }
    let (input, output) = (case.buffer(values)?, case.output(expected.len())?);
    case.run(|primitives, commands, count| {
        primitives.histogram(commands, bins, &input, &output, count)
    })?;
    output.assert_starts_with(&expected)
}

fn check_indices(case: &mut Case) -> TestResult {
    let values = case.values(|rng| rng.u32(..6000));
    check(case, Bins { start: 0, width: 1 }, &values)
}

#[test]
fn integer_histograms_match_the_cpu() -> TestResult {
    for_each_case(|case| {
        check_indices(case)?;
        let bins = Bins { start: case.rng.i32(..), width: case.rng.i32(1..1 << 24) };
        let values = case.values(|rng| rng.i32(..));
        check(case, bins, &values)
    })
}

#[test]
fn float_histograms_match_the_cpu() -> TestResult {
    for_each_case(|case| {
        let strays = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX];
        let values = case.values(|rng| match strays.get(rng.usize(..40)) {
            Some(&stray) => stray,
            None => (rng.i32(-100..6000) as f32 + 0.5) * 0.75,
        });
        check(case, Bins { start: -7.5, width: 0.75 }, &values)
    })
}

#[test]
fn a_histogram_of_more_tiles_than_groups_matches_the_cpu() -> TestResult {
    for_lengths(&[4_500_001], check_indices)
}
