//! The shared flags reach the view, and bad ones get a clear error.

use crate::common::TestResult;
use crate::picture::pixels;
use crate::program::{Program, headless};

#[test]
fn each_switch_shows_in_the_statistics_or_the_picture() -> TestResult {
    let with = |flags| headless(&format!("swarm --instances 200 --frames 1 {flags}"));
    let plain = with("")?;
    assert!(plain.count("by_compute") > 0);
    assert_eq!(with("--compute-edge 0")?.count("by_compute"), 0);
    assert_eq!(with("--scale 0.5")?.json["target_size"], serde_json::json!([80, 45]));
    let unbatched = with("--no-instancing --no-dynamic-batching --no-cull")?;
    assert_eq!((unbatched.count("visible"), unbatched.count("draws_saved")), (200, 0));
    for flags in ["--samples 2", "--debug rasteriser"] {
        assert!(pixels(&with(flags)?.picture).ne(pixels(&plain.picture)), "{flags}");
    }
    Ok(())
}

#[test]
fn bad_flags_and_files_are_named() -> TestResult {
    for (line, named) in [
        ("swarm --size 0x5", "1920x1080"),
        ("window --size 640", "1920x1080"),
        ("swarm --frames 0", "--frames"),
        ("swarm --scale nan", "0.125 to 4"),
        ("swarm --samples 3", "1, 2, 4, 8"),
        ("swarm --storage tape", "buffer, texture"),
        ("swarm --adapter abacus", "no adapter is named like \"abacus\""),
        ("swarm --model missing.glb", "missing.glb"),
        ("swarm --instances 4294967295", "the device has"),
        ("ladder --instances 4294967295", "limit"),
        ("ladder --instances 1 --png nowhere/a.png", "nowhere/a.png"),
        ("ladder --instances 1 --json nowhere/a.json", "nowhere/a.json"),
    ] {
        let printed = Program::headless(line)?.refusal()?;
        assert!(printed.contains(named), "{printed}");
    }
    Ok(())
}

#[test]
fn a_validation_message_fails_the_example() -> TestResult {
    // This makes the layer warn of harmless things, such as being switched on.
    let advice = "VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT";
    for line in ["ladder --instances 1", "window --instances 1"] {
        let printed = Program::headless(line)?.env("VK_LAYER_ENABLES", advice).refusal()?;
        assert!(printed.contains("error: the validation layer"), "{printed}");
    }
    Ok(())
}
