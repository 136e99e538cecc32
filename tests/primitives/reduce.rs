use gpgpu::primitives::{Number, Reduction};

use crate::cases::{Case, any_float, for_each_case, for_lengths, small_float};
use crate::common::TestResult;

fn check<T: Number>(
    case: &mut Case,
    reduction: Reduction,
    values: &[T],
    identity: T,
    combine: fn(T, T) -> T,
) -> TestResult {
    let (input, result) = (case.buffer(values)?, case.output(1)?);
    case.run(|primitives, commands, count| {
        primitives.reduce(commands, reduction, &input, &result, count)
    })?;
    result.assert_starts_with(&[values[..case.len].iter().copied().fold(identity, combine)])
}

fn check_unsigned(case: &mut Case) -> TestResult {
    let values = case.values(|rng| rng.u32(..));
    check(case, Reduction::Sum, &values, 0, u32::wrapping_add)?;
    check(case, Reduction::Min, &values, u32::MAX, u32::min)?;
    check(case, Reduction::Max, &values, 0, u32::max)
}

#[test]
fn integer_reductions_match_the_cpu() -> TestResult {
    for_each_case(|case| {
        check_unsigned(case)?;
        let values = case.values(|rng| rng.i32(..));
        check(case, Reduction::Sum, &values, 0, i32::wrapping_add)?;
        check(case, Reduction::Min, &values, i32::MAX, i32::min)?;
        check(case, Reduction::Max, &values, i32::MIN, i32::max)
    })
}

#[test]
fn float_reductions_match_the_cpu() -> TestResult {
    for_each_case(|case| {
        let values = case.values(small_float);
        check(case, Reduction::Sum, &values, 0.0, |a, b| a + b)?;
        // Infinities would win nearly every case.
        let values = case.values(|rng| Some(any_float(rng)).filter(|it| !it.is_infinite()));
        let values: Vec<_> = values.into_iter().map(|it| it.unwrap_or(f32::NAN)).collect();
        check(case, Reduction::Min, &values, f32::INFINITY, |a, b| if b < a { b } else { a })?;
        check(case, Reduction::Max, &values, f32::NEG_INFINITY, |a, b| if b > a { b } else { a })
    })
}

#[test]
fn a_reduction_of_more_tiles_than_groups_matches_the_cpu() -> TestResult {
    for_lengths(&[4_500_001], check_unsigned)
}
