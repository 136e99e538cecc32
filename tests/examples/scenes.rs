//! What each of the other drawing examples is there to show.

use std::path::Path;

use massdraw::Image;

use crate::common::TestResult;
use crate::picture::{GREEN, assert_alike, assert_same, count, pixels};
use crate::program::{Outcome, Program, headless, motion};

fn with_file(line: &str, flag: &str, file: &Path) -> TestResult<Program> {
    Ok(Program::headless(line)?.unless_given(flag, file))
}

fn share_of(outcome: &Outcome, wanted: impl Fn([u8; 4]) -> bool) -> f64 {
    let all = || pixels(&outcome.picture);
    all().filter(|pixel| wanted(*pixel)).count() as f64 / all().count() as f64
}

#[test]
fn the_pattern_changes_with_time() -> TestResult {
    assert!(motion("pattern")? > 0.9);
    Ok(())
}

#[test]
fn particles_fly_and_need_no_draw_call_in_compute() -> TestResult {
    let line = "particles --instances 3000";
    assert!(motion(line)? > 0.05);
    let compute = headless(&format!("{line} --raster compute"))?;
    assert!(compute.count("draw_calls") == 0 && compute.count("by_compute") > 2700);
    assert_alike(
        &compute.picture,
        &headless(&format!("{line} --raster hardware"))?.picture,
        2,
        0.005,
    );
    Ok(())
}

#[test]
fn sprites_take_a_sheet_and_show_it_plain_grey_and_tinted() -> TestResult {
    let folder = tempfile::tempdir()?;
    let sheet = folder.path().join("sheet.xml");
    let line = "sprites --instances 500";
    assert!(with_file(line, "--sheet", &sheet)?.refusal()?.contains("sheet.xml"));

    Image::from_fn([8, 8], |_, _| GREEN).save_png(sheet.with_extension("png"))?;
    let cell = r#"<SubTexture name="green" x="0" y="0" width="8" height="8"/>"#;
    std::fs::write(&sheet, format!("<TextureAtlas>{cell}</TextureAtlas>"))?;
    let run = |flags| with_file(&format!("{line} {flags}"), "--sheet", &sheet)?.start()?.finish();
    let cutout = run("")?;
    assert!(count(&cutout.picture, GREEN) > 200);
    assert!(share_of(&cutout, |[red, green, blue, _]| red == green && green == blue) > 0.015);
    assert!(share_of(&cutout, |[red, green, _, _]| red > green.saturating_add(30)) > 0.015);
    assert_same(&run("--storage buffer")?.picture, &cutout.picture);
    // The cell has no transparency, so a right sort gives what the depth test gave.
    assert_alike(&run("--blend")?.picture, &cutout.picture, 2, 0.005);
    assert!(motion(line)? > 0.1);
    Ok(())
}

#[test]
fn each_batching_switch_costs_draw_calls_and_keeps_the_picture() -> TestResult {
    let run = |flags| headless(&format!("materials --instances 200 {flags}"));
    let (batched, merged) = (run("")?, run("--no-instancing")?);
    let separate = run("--no-instancing --no-dynamic-batching")?;
    let ungrouped = run("--no-material-grouping")?;
    let calls = [&batched, &merged, &separate].map(|it| it.count("draw_calls"));
    assert!(calls[0] < 20 && calls[0] < calls[1] && calls[1] < 100 && calls[2] >= 200, "{calls:?}");
    assert!(ungrouped.count("pipeline_binds") > 4 * batched.count("pipeline_binds"));
    for other in [merged, separate, ungrouped] {
        assert_alike(&other.picture, &batched.picture, 8, 0.02);
    }
    Ok(())
}

#[test]
fn grass_draws_only_the_appended_blades_and_bends() -> TestResult {
    let line = "grass --instances 4000";
    let unculled = headless(&format!("{line} --no-cull"))?;
    // Seeds on the path append nothing. Their zeroed places would count as outside if they were read.
    assert!((3000..3990).contains(&unculled.count("visible")), "{:#}", unculled.json);
    assert_eq!(unculled.count("culled_outside"), 0);
    assert!(motion(line)? > 0.1);
    Ok(())
}

#[test]
fn the_city_draws_under_a_twentieth_of_its_frustum() -> TestResult {
    let line = "city --instances 40000 --no-shadows --size 320x180";
    let (culled, all) = (headless(line)?, headless(&format!("{line} --no-occlusion"))?);
    assert!(20 * culled.count("visible") < all.count("visible"), "{:#}", culled.json);
    assert!(culled.count("culled_in_clusters_occluded") > 10_000, "{:#}", culled.json);
    assert_same(&culled.picture, &all.picture);
    Ok(())
}

#[test]
fn the_forest_sways_and_is_culled_in_clusters() -> TestResult {
    let line = "forest --instances 20000 --no-shadows";
    assert!(motion(line)? > 0.1);
    let forest = headless(line)?;
    assert!(forest.count("culled_in_clusters_outside") > 5000, "{:#}", forest.json);
    Ok(())
}

#[test]
fn the_city_and_the_forest_fit_each_model_that_they_are_given() -> TestResult {
    let folder = tempfile::tempdir()?;
    // Pyramids of any size, far from their origins.
    let pyramid = |name: &str, size: f32, color: &str| -> TestResult<_> {
        let corners = [[0, 0, 0], [0, 0, 2], [2, 0, 2], [2, 0, 0], [1, 2, 1]];
        let vertices = corners.map(|corner| {
            let [x, y, z] = corner.map(|it| size * (it as f32 + 50.0));
            format!("v {x} {y} {z} {color}\n")
        });
        let file = folder.path().join(name);
        std::fs::write(&file, vertices.concat() + "f 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n")?;
        Ok(file)
    };
    let (blue, magenta) = (pyramid("a.obj", 0.01, "0 0 1")?, pyramid("b.obj", 300.0, "1 0 1")?);
    for example in ["city", "forest"] {
        let line = format!("{example} --instances 3000 --no-shadows --model={}", blue.display());
        let both = with_file(&line, "--model", &magenta)?.start()?.finish()?;
        let bluish = |[_, green, blue, _]: [u8; 4]| blue > green.saturating_add(35);
        let [blues, magentas] = [false, true].map(|reddish| {
            share_of(&both, |pixel| {
                bluish(pixel) && reddish == (pixel[0] > pixel[1].saturating_add(35))
            })
        });
        assert!(blues > 0.005 && magentas > 0.005, "{example}: {blues} and {magentas}");
        let refusal = Program::headless(&format!("{example} --model missing.glb"))?.refusal()?;
        assert!(refusal.contains("missing.glb"), "{refusal}");
    }
    Ok(())
}
