//! Shadows, crowds, point lights and baked light, as the examples show them.

use massdraw::Image;

use crate::common::{self, TestResult};
use crate::picture::{assert_alike, assert_same, pixels};
use crate::program::{Outcome, Program, headless, motion};

/// The share of pixels that are clearly brighter in `first` than in `second`.
fn brighter(first: &Outcome, second: &Outcome) -> f64 {
    let sum = |pixel: [u8; 4]| pixel.into_iter().map(u32::from).sum::<u32>();
    let pairs = pixels(&first.picture).zip(pixels(&second.picture));
    pairs.filter(|&(a, b)| sum(a) > sum(b) + 12).count() as f64
        / pixels(&first.picture).count() as f64
}

#[test]
fn shadows_only_darken_and_can_be_switched_off() -> TestResult {
    for example in ["city", "crowd", "forest"] {
        let line = format!("{example} --instances 600 --frames 1");
        let (with, without) = (headless(&line)?, headless(&format!("{line} --no-shadows"))?);
        assert!(with.count("shadow_casters") > 0 && without.count("shadow_casters") == 0);
        assert!(brighter(&without, &with) > 0.01, "{example} shows no shadows");
        assert_eq!(brighter(&with, &without), 0.0, "{example}");
    }
    Ok(())
}

#[test]
fn the_crowd_plays_and_moves_in_either_rasteriser() -> TestResult {
    let line = "crowd --instances 300 --no-shadows";
    let hardware = headless(&format!("{line} --raster hardware"))?;
    let compute = headless(&format!("{line} --raster compute"))?;
    assert!((30..=300).contains(&hardware.count("skinned")), "{:#}", hardware.json);
    assert_eq!(hardware.count("playing"), hardware.count("skinned"));
    assert!(hardware.count("by_compute") == 0 && compute.count("by_compute") > 30);
    assert_alike(&compute.picture, &hardware.picture, 4, 0.02);
    assert!(motion(line)? > 0.05);
    Ok(())
}

#[test]
fn the_crowd_takes_a_model_only_if_it_has_clips() -> TestResult {
    let with_model = |file: &std::path::Path| -> TestResult<_> {
        Ok(Program::headless("crowd --instances 300 --no-shadows")?.unless_given("--model", file))
    };
    let folder = tempfile::tempdir()?;
    let statue = folder.path().join("statue.obj");
    assert!(with_model(&statue)?.refusal()?.contains("statue.obj"));
    std::fs::write(&statue, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
    assert!(with_model(&statue)?.refusal()?.contains("no animation clips"));

    let Some(fox) = common::model("Fox/Fox.glb") else { return Ok(()) };
    assert!(with_model(&fox)?.start()?.finish()?.count("playing") > 30);
    Ok(())
}

#[test]
fn more_lights_brighten_the_street_and_add_no_draw_call() -> TestResult {
    let line = "lights --instances 500 --no-shadows";
    let run = |lights: u32| headless(&format!("{line} --lights {lights}"));
    let (none, few, many) = (run(0)?, run(40)?, run(1000)?);
    let (by_lamps, by_lanterns) = (brighter(&few, &none), brighter(&many, &few));
    assert!(by_lamps > 0.3 && by_lanterns > 0.15, "{by_lamps} and {by_lanterns}");
    assert_eq!(many.count("draw_calls"), few.count("draw_calls"));
    assert!(motion(&format!("{line} --lights 300"))? > 0.05);
    assert!(Program::headless("lights --lights 65537")?.refusal()?.contains("--lights"));
    Ok(())
}

#[test]
fn a_lightmap_is_baked_once_and_then_loaded() -> TestResult {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("street.png");
    let program = |flags: &str| -> TestResult<_> {
        let line = format!("lights --instances 500 --frames 1 {flags}");
        Ok(Program::headless(&line)?.unless_given("--lightmap", &file))
    };
    assert!(program("")?.refusal()?.contains("--baked"));

    let baked = program("--baked --lights 2")?.start()?.finish()?;
    assert!(baked.printed.contains("baking: 100%") && baked.count("shadow_casters") == 0);
    let loaded = program("--baked --lights 2 --storage texture")?.start()?.finish()?;
    assert!(!loaded.printed.contains("baking"));
    assert_same(&loaded.picture, &baked.picture);
    // With no light left, the lamps' glow on the street can only come from the file.
    let unlit = headless("lights --instances 500 --frames 1 --lights 0 --no-shadows")?;
    assert!(brighter(&program("--baked --lights 0")?.start()?.finish()?, &unlit) > 0.1);

    Image::from_fn([8, 8], |_, _| [255; 4]).save_png(&file)?;
    let refusal = program("--baked")?.refusal()?;
    assert!(refusal.contains("street.png") && refusal.contains("bake it again"), "{refusal}");
    Ok(())
}
