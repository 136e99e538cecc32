//! The four rungs differ in their calls, and not in their picture.

use crate::common::TestResult;
use crate::picture::{assert_alike, assert_same};
use crate::program::headless;

#[test]
fn each_rung_draws_every_cube_with_its_number_of_calls() -> TestResult {
    let ladder = headless("ladder --frames 1")?;
    let rungs = ladder.json["rungs"].as_array().ok_or("there is no list of rungs")?;
    let column = |field| rungs.iter().filter_map(|it| it[field].as_u64()).collect::<Vec<_>>();
    assert_eq!(column("draw_calls"), [16_384, 16_384, 17, 1]);
    assert_eq!(column("visible"), [16_384; 4]);
    assert_eq!(ladder.count("draw_calls"), 1);
    assert!(
        rungs.iter().all(|it| it["name"].as_str().is_some_and(|it| ladder.printed.contains(it)))
    );
    Ok(())
}

#[test]
fn all_rungs_give_the_same_picture() -> TestResult {
    let rung = |number| {
        headless(&format!("ladder --rung {number} --instances 2500 --frames 5 --size 480x270"))
    };
    let on_gpu = rung(4)?.picture;
    assert_same(&rung(3)?.picture, &on_gpu);
    assert_same(&rung(2)?.picture, &on_gpu);
    // The CPU's sines and tangents round differently.
    assert_alike(&rung(1)?.picture, &on_gpu, 1, 0.001);
    Ok(())
}
