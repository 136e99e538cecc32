//! Model files, mostly public samples from the folder that `MASSDRAW_MODELS` names.

use std::path::{Path, PathBuf};

use massdraw::glam::{Vec3, vec3};
use massdraw::{Camera, Image, Storage};
use serde_json::json;

use crate::common::{self, TestResult};
use crate::picture::*;
use crate::studio::*;

/// Large enough for the marks on the test boards to be told apart.
const SIZE: [u32; 2] = [192; 2];
const FROM_ABOVE: Vec3 = vec3(0.4, 0.3, 0.85);

/// Replaces the scene with one instance of a model, and looks at all of it from `side`.
fn stage(studio: &mut Studio, file: &Path, side: Vec3) -> TestResult {
    studio.clear()?;
    let model = studio.scene.load_model(file)?;
    studio.batch(model, &[Vec3::ZERO])?;
    studio.view.resize(SIZE)?;
    let (least, greatest) = studio.scene.bounds(model)?;
    let middle = least.midpoint(greatest);
    studio.camera = Camera::perspective(middle + side * least.distance(greatest), middle);
    Ok(())
}

/// The pixels in which one channel is far above both others.
fn count_pure(picture: &Image, channel: usize) -> usize {
    let others = |pixel: [u8; 4]| pixel[(channel + 1) % 3].max(pixel[(channel + 2) % 3]);
    pixels(picture).filter(|&pixel| pixel[channel].saturating_sub(others(pixel)) > 80).count()
}

fn models_under(path: PathBuf) -> TestResult<Vec<PathBuf>> {
    if path.is_file() {
        let is_model =
            ["gltf", "glb", "obj"].iter().any(|it| path.extension() == Some(it.as_ref()));
        return Ok(Vec::from_iter(is_model.then_some(path)));
    }
    let found = path.read_dir()?.map(|entry| models_under(entry?.path()));
    Ok(found.collect::<TestResult<Vec<_>>>()?.concat())
}

#[test]
fn each_node_of_a_file_is_in_place_in_both_instances_under_one_handle() -> TestResult {
    let folder = tempfile::tempdir()?;
    let corners = [[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
    std::fs::write(folder.path().join("square.bin"), bytemuck::bytes_of(&corners))?;
    let mesh = |it| json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5, "material": it }] });
    let paint = |color: [u8; 4]| {
        let base = json!({ "baseColorFactor": decode(color).to_array() });
        json!({ "pbrMetallicRoughness": base, "extensions": { "KHR_materials_unlit": {} } })
    };
    let document = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_materials_unlit"],
        "buffers": [{ "uri": "square.bin", "byteLength": 48 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "materials": [paint(RED), paint(GREEN)],
        "meshes": [mesh(0), mesh(1)],
        "nodes": [
            { "mesh": 0, "scale": [2, 2, 2], "children": [1] },
            { "mesh": 1, "translation": [0, -2, 0], "scale": [-0.5, 1, 1] },
        ],
        "scenes": [{ "nodes": [0] }],
    });
    let file = folder.path().join("pair.gltf");
    std::fs::write(&file, document.to_string())?;
    on_every_path(|studio| {
        let model = studio.scene.load_model(&file)?;
        let batch = studio.batch(model, &[at(-16.0, 0.0, 0.0, 4.0), at(16.0, 0.0, 0.0, 4.0)])?;
        let wanted = Image::from_fn([EDGE; 2], |x, y| match (x % 32, y) {
            (16..24, 24..32) => RED,
            (12..16, 40..48) => GREEN,
            _ => BLACK,
        });
        assert_same(&studio.shoot()?, &wanted);
        studio.scene.remove(studio.scene.handle(batch, 0)?)?;
        assert_eq!(covered(&studio.shoot()?), covered(&wanted) / 2);
        Ok(())
    })
}

#[test]
fn every_model_draws_alike_on_every_path() -> TestResult {
    let Some(folder) = common::model(".") else { return Ok(()) };
    let files = models_under(folder)?;
    assert!(!files.is_empty(), "the folder holds no model");
    by_default(|studio| {
        // Some materials are as black as the usual background.
        studio.view.settings.background = decode(BLUE);
        for file in &files {
            println!("{}", file.display());
            // A lone triangle shows from one side only.
            let mut drawn = 0;
            for side in [FROM_ABOVE, -FROM_ABOVE] {
                let [buffer, texture] = [Storage::Buffer, Storage::Texture].map(|storage| {
                    studio.storage = storage;
                    stage(studio, file, side)?;
                    studio.shoot_both()
                });
                let ([hardware, compute], texture) = (buffer?, texture?);
                assert_alike(&hardware, &compute, 2, 0.005);
                assert_same(&hardware, &texture[0]);
                assert_same(&compute, &texture[1]);
                drawn += pixels(&hardware).filter(|pixel| *pixel != BLUE).count();
            }
            assert!(drawn > 300, "only {drawn} pixels are drawn");
        }
        Ok(())
    })
}

#[test]
fn the_obj_and_the_gltf_of_a_model_give_the_same_picture() -> TestResult {
    let stems = ["KayKitTree/tree_single_A", "KayKitWaterplant/waterplant_A"];
    let [Some(tree), Some(plant)] = stems.map(common::model) else { return Ok(()) };
    on_every_path(|studio| {
        for stem in [&tree, &plant] {
            let [obj, gltf] = ["obj", "gltf"].map(|extension| {
                stage(studio, &stem.with_extension(extension), FROM_ABOVE)?;
                studio.shoot()
            });
            let (obj, gltf) = (obj?, gltf?);
            let green = pixels(&gltf).filter(|[red, green, blue, _]| green > red.max(blue));
            assert!(green.count() > 1000, "see {}", keep(&[&gltf]).display());
            // The OBJ rounds its numbers to a few digits.
            assert_alike(&obj, &gltf, 2, 0.0005);
        }
        Ok(())
    })
}

#[test]
fn mirrored_nodes_show_green_ticks_and_no_red_x() -> TestResult {
    let Some(file) = common::model("NegativeScaleTest/NegativeScaleTest.glb") else {
        return Ok(());
    };
    on_every_path(|studio| {
        stage(studio, &file, 0.7 * Vec3::Z)?;
        let picture = studio.shoot()?;
        let [red, green] = [0, 1].map(|channel| count_pure(&picture, channel));
        assert!(red == 0 && green > 60, "{red} and {green}; see {}", keep(&[&picture]).display());
        Ok(())
    })
}
