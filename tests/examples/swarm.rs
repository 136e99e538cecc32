//! The main job.

use crate::common::{self, TestResult};
use crate::picture::{assert_alike, pixels};
use crate::program::{Program, headless};

#[test]
fn it_moves_without_uploads_and_more_instances_take_no_more_calls() -> TestResult {
    let early = headless("swarm --instances 1000")?;
    let late = headless("swarm --instances 1000 --frames 9")?;
    let many = headless("swarm --instances 20000")?;
    assert!(pixels(&early.picture).ne(pixels(&late.picture)));
    assert_eq!((many.count("instances"), many.count("bytes_uploaded")), (20_000, 0));
    assert_eq!(many.count("triangles"), 12 * many.count("visible"));
    assert_eq!(many.count("draw_calls"), early.count("draw_calls"));
    assert_eq!((late.count("frames"), late.count("timed_frames")), (9, 6));

    let fields = many.json.as_object().ok_or("the JSON is no object")?.keys();
    let culled: u64 = fields
        .filter(|it| it.starts_with("culled_") && *it != "culled_meshlets")
        .map(|it| many.count(it))
        .sum();
    assert_eq!(culled + many.count("visible"), 20_000);
    for pass in ["update", "cull", "shade"] {
        assert!(many.json["gpu_pass_ms"][pass].is_f64(), "{:#}", many.json);
    }
    Ok(())
}

#[test]
fn both_rasterisers_draw_it_alike() -> TestResult {
    let hardware = headless("swarm --instances 2000 --raster hardware")?;
    let compute = headless("swarm --instances 2000 --raster compute")?;
    assert_eq!(hardware.count("by_hardware"), hardware.count("visible"));
    assert_eq!(compute.count("by_compute"), compute.count("visible"));
    assert_alike(&hardware.picture, &compute.picture, 2, 0.005);
    Ok(())
}

#[test]
fn no_instances_give_the_background() -> TestResult {
    let empty = headless("swarm --instances 0 --frames 1")?;
    assert_eq!((empty.count("visible"), empty.coverage()), (0, 0.0));
    Ok(())
}

#[test]
fn one_instance_is_framed_and_at_rest_wherever_its_model_lies() -> TestResult {
    let folder = tempfile::tempdir()?;
    let square = |name: &str, least: f32, greatest: f32| -> TestResult<_> {
        let corners = [[least, least], [greatest, least], [greatest, greatest], [least, greatest]];
        let vertices = corners.map(|[x, y]| format!("v {x} {y} {least}\n")).concat();
        std::fs::write(folder.path().join(name), vertices + "f 1 2 3 4\n")?;
        Ok(folder.path().join(name))
    };
    let show =
        |line, model| Program::headless(line)?.unless_given("--model", model).start()?.finish();
    let near = show("swarm --instances 1", square("near.obj", -1.0, 1.0)?)?;
    let far = show("swarm --instances 1 --frames 9", square("far.obj", 512.0, 768.0)?)?;
    assert_alike(&near.picture, &far.picture, 2, 0.001);
    assert!(near.coverage() > 0.1);
    let mut border = (0..160).flat_map(|x| [(x, 0), (x, 89)]);
    assert!(border.all(|(x, y)| near.picture.texel(x, y) == near.picture.texel(0, 0)));
    Ok(())
}

#[test]
fn a_real_model_keeps_its_colours() -> TestResult {
    let Some(tree) = common::model("KayKitTree/tree_single_A.gltf") else { return Ok(()) };
    let program = Program::headless("swarm --instances 300")?.unless_given("--model", tree);
    let trees = program.start()?.finish()?;
    let green = pixels(&trees.picture).filter(|[red, green, blue, _]| green > red && green > blue);
    assert!(
        green.count() as f64 > 0.8 * trees.coverage() * 160.0 * 90.0 && trees.coverage() > 0.02
    );
    Ok(())
}

/// 144 MB, where lavapipe binds at most 128 MiB.
#[test]
fn more_instances_than_one_binding_holds_are_all_placed() -> TestResult {
    let huge = headless("swarm --instances 4000000 --frames 1")?;
    assert_eq!(huge.count("instances"), 4_000_000);
    // An instance that no kernel wrote has no size, and counts as outside.
    assert!(huge.count("culled_outside") < 200_000 && huge.coverage() > 0.3, "{:#}", huge.json);
    Ok(())
}
