use std::cmp::Ordering;

use gpgpu::primitives::{Count, Number, Primitives, Result};
use massdraw_device::Commands;
use massdraw_memory::Buffer;

use crate::cases::{Case, any_float, for_each_case, for_lengths, within};
use crate::common::TestResult;

/// Checks that `sort` orders keys and their indices as a stable sort by `compare` does.
fn check_pairs<K: Number>(
    case: &mut Case,
    keys: &[K],
    compare: impl Fn(&K, &K) -> Ordering,
    sort: impl FnOnce(&mut Primitives, &mut Commands, &Buffer<K>, &Buffer<u32>, Count) -> Result<()>,
) -> TestResult<Vec<K>> {
    let mut order: Vec<_> = (0..case.capacity as u32).collect();
    let (key_buffer, values) = (case.buffer(keys)?, case.buffer(&order)?);
    case.run(|primitives, commands, count| {
        sort(primitives, commands, &key_buffer, &values, count)
    })?;

    order[..case.len].sort_by(|&a, &b| compare(&keys[a as usize], &keys[b as usize]));
    let sorted: Vec<_> = order.iter().map(|&index| keys[index as usize]).collect();
    key_buffer.assert_starts_with(&sorted)?;
    values.assert_starts_with(&order)?;
    Ok(sorted)
}

fn check_sorts<K: Number>(
    case: &mut Case,
    keys: &[K],
    compare: fn(&K, &K) -> Ordering,
) -> TestResult {
    let sorted = check_pairs(case, keys, compare, Primitives::sort_pairs)?;
    let keys = case.buffer(keys)?;
    case.run(|primitives, commands, count| primitives.sort(commands, &keys, count))?;
    keys.assert_starts_with(&sorted)
}

/// From all different to all the same, the greatest key included.
fn keys_with_ties(case: &mut Case) -> Vec<u32> {
    let fixed = [0, 0, 0xfffe_fefc, 0x00ff_ff00, u32::MAX][case.rng.usize(..5)];
    case.values(|rng| rng.u32(..) | fixed)
}

#[test]
fn unsigned_keys_sort_stably() -> TestResult {
    for_each_case(|case| {
        let keys = keys_with_ties(case);
        check_sorts(case, &keys, u32::cmp)
    })
}

#[test]
fn signed_keys_sort_stably() -> TestResult {
    for_lengths(&[100, 2049, 30_000], |case| {
        let keys = case.values(|rng| [rng.i32(..), rng.i32(-9..9), i32::MAX][rng.usize(..3)]);
        check_sorts(case, &keys, i32::cmp)
    })
}

#[test]
fn float_keys_sort_in_total_order() -> TestResult {
    for_lengths(&[100, 2049, 30_000], |case| {
        let keys = case.values(any_float);
        check_sorts(case, &keys, f32::total_cmp)
    })
}

#[test]
fn only_the_low_bits_decide() -> TestResult {
    for_each_case(|case| {
        let (keys, bits) = (keys_with_ties(case), case.rng.u32(..=32));
        let low = |key: &u32| u64::from(*key) % (1 << bits);
        let sorted = check_pairs(
            case,
            &keys,
            |a, b| low(a).cmp(&low(b)),
            |primitives, commands, keys, values, count| {
                primitives.sort_pairs_by_low_bits(commands, keys, values, bits, count)
            },
        )?;
        let keys = case.buffer(&keys)?;
        case.run(|primitives, commands, count| {
            primitives.sort_by_low_bits(commands, &keys, bits, count)
        })?;
        keys.assert_starts_with(&sorted)
    })
}

#[test]
fn awkward_numbers_of_pairs_sort_stably() -> TestResult {
    for_lengths(&[0, 1, 3_073, 1_000_003], |case| {
        let keys = case.values(|rng| rng.u32(..) & 0xf0f1_83c7);
        check_pairs(case, &keys, u32::cmp, Primitives::sort_pairs).map(drop)
    })
}

#[test]
fn the_larger_tiles_of_long_buffers_sort_stably() -> TestResult {
    within(1 << 22, 600_001, |case| {
        let keys = case.values(|rng| rng.u32(..) & 0xf0f1_83c7);
        check_sorts(case, &keys, u32::cmp)
    })
}
