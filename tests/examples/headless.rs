//! What every drawing example must do without a window.

use crate::common::TestResult;
use crate::picture::assert_same;
use crate::program::{Program, headless};

/// One test for each example, with flags that keep it small.
macro_rules! examples {
    ($($name:ident: $flags:literal,)*) => {$(
        #[test]
        fn $name() -> TestResult {
            check(concat!(stringify!($name), " ", $flags))
        }
    )*};
}

examples! {
    city: "--instances 2000 --frames 2",
    crowd: "--instances 300 --frames 2",
    forest: "--instances 2000 --frames 2",
    grass: "--instances 2000",
    ladder: "--instances 600",
    lights: "--instances 2000 --lights 60",
    materials: "--instances 40",
    particles: "--instances 2000 --raster hardware",
    pattern: "--instances 4",
    sprites: "--instances 500",
    swarm: "--instances 2000",
    window: "--instances 300",
}

fn check(line: &str) -> TestResult {
    let plain = headless(line)?;
    let json = &plain.json;
    assert_eq!(plain.picture.size(), [160, 90]);
    assert!(plain.coverage() > 0.01, "the picture is all but empty");
    assert!(json["device"].as_str().is_some_and(|name| !name.is_empty()), "{json:#}");
    for time in ["cpu_ms", "gpu_ms", "frame_ms"] {
        assert!(json[time].as_f64().is_some_and(|it| it > 0.0), "{time} in {json:#}");
    }
    assert!((1..=plain.count("instances")).contains(&plain.count("visible")), "{json:#}");
    assert!(plain.count("triangles") >= plain.count("visible"), "{json:#}");
    assert!(plain.count("draw_calls") > 0 && plain.count("pipeline_binds") > 0, "{json:#}");

    for flags in ["", "--storage texture", "--no-cull"] {
        assert_same(&headless(&format!("{line} {flags}"))?.picture, &plain.picture);
    }
    assert!(Program::new(line)?.refusal()?.contains("--headless"));
    Ok(())
}
