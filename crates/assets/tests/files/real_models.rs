//! Public sample files, from the folder that `MASSDRAW_MODELS` names.

use std::io::Write;
use std::path::PathBuf;

use glam::Vec3;
use massdraw_assets::{Lod, Model, Part, Sheet};

use crate::lods::{assert_errors_hold, checked_chain};
use crate::support::*;

fn models() -> Option<PathBuf> {
    let folder = std::env::var_os("MASSDRAW_MODELS");
    if folder.is_none() {
        // Written directly, since the harness hides what a passing test prints.
        std::io::stderr().write_all(b"skipped: MASSDRAW_MODELS is not set\n").unwrap();
    }
    folder.map(PathBuf::from)
}

fn model_files(models: PathBuf) -> Vec<PathBuf> {
    let folders =
        std::fs::read_dir(models).unwrap().flat_map(|entry| entry.unwrap().path().read_dir());
    let mut paths: Vec<_> = folders.flatten().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|e| e == "gltf" || e == "glb" || e == "obj"));
    assert!(!paths.is_empty());
    paths
}

#[test]
fn every_model_loads() {
    let Some(models) = models() else { return };
    for path in model_files(models) {
        let model = Model::load(&path).unwrap();
        assert_eq!(model.parts.len(), model.materials.len(), "{path:?}");
        for part in &model.parts {
            part.mesh.validate().unwrap();
            assert!(area(&part.mesh) > 0.0, "{path:?}");
            assert!(part.mesh.normals.iter().all(|normal| normal.is_normalized()), "{path:?}");
        }
    }
}

#[test]
fn every_model_gets_a_true_chain() {
    let Some(models) = models() else { return };
    for path in model_files(models) {
        println!("{path:?}");
        let model = Model::load(&path).unwrap();
        if model.lods.is_empty() && triangle_count(&model.parts) >= 48 {
            checked_chain(model);
        }
    }
}

#[test]
fn suzanne_is_a_dozen_triangles_at_three_pixels() {
    let Some(models) = models() else { return };
    let mut model = Model::load(models.join("Suzanne/Suzanne.gltf")).unwrap();
    model.generate_lods();
    let ((least, greatest), last) = (model.bounds().unwrap(), model.lods.last().unwrap());
    assert!(triangle_count(&last.parts) <= 12 && last.error < (greatest - least).x / 3.0);
}

#[test]
fn a_house_keeps_its_walls() {
    let Some(models) = models() else { return };
    let mut model = Model::load(models.join("KenneyCity/building-small-a.glb")).unwrap();
    model.optimise();
    model.generate_lods();
    let size = model.bounds().map(|(least, greatest)| greatest - least).unwrap();
    for lod in &model.lods {
        let faces = lod.parts.iter().flat_map(|part| area_vectors(&part.mesh));
        let walls: f32 = faces.map(|face| face.x.abs() + face.z.abs()).sum();
        let share = walls / (2.0 * size.y * (size.x + size.z));
        assert!(share > 0.5, "{share} of the box's sides");
    }
}

#[test]
fn a_file_brings_its_own_levels() {
    let Some(models) = models() else { return };
    let model = Model::load(models.join("MsftLod/msft-lod.gltf")).unwrap();
    assert_eq!((model.lods.len(), model.ignored.len()), (2, 0));
    assert!(triangle_count(&model.lods[1].parts) < triangle_count(&model.lods[0].parts));
    assert_errors_hold(&model);
}

#[test]
fn the_fox_runs_within_its_bounds_and_errors() {
    let Some(models) = models() else { return };
    let mut fox = Model::load(models.join("Fox/Fox.glb")).unwrap();
    fox.optimise();
    fox.generate_lods();
    fox.validate().unwrap();
    let animation = fox.animation.as_ref().unwrap();
    assert!(animation.clips.iter().map(|clip| &clip.name).eq(["Survey", "Walk", "Run"]));
    assert_eq!((animation.joints, fox.ignored.len()), (1 + 24, 0));

    let (least, greatest) = fox.animated_bounds().unwrap();
    let at_rest = fox.bounds().map(|(least, greatest)| greatest - least).unwrap();
    assert!((greatest - least).length() < 1.5 * at_rest.length());
    for (clip, step) in (0..3).flat_map(|clip| (0..10).map(move |step| (clip, step))) {
        let pose = animation.pose(clip, step as f32 * 0.37);
        let posed =
            |parts: &[Part]| model_of(parts.iter().map(|part| part.mesh.skinned(&pose))).parts;
        let full = posed(&fox.parts);
        let mesh = &full[0].mesh;
        assert!(mesh.positions.iter().all(|&position| position.clamp(least, greatest) == position));
        assert!((volume(mesh) / volume(&fox.parts[0].mesh) - 1.0).abs() < 0.15);
        for lod in &fox.lods {
            let error = Lod::measured(&full, posed(&lod.parts)).error;
            assert!(error < 1.25 * lod.error, "{error} in clip {clip}, against {}", lod.error);
        }
    }
}

#[test]
fn obj_and_gltf_of_one_model_agree() {
    let Some(models) = models() else { return };
    for stem in ["KayKitTree/tree_single_A", "KayKitWaterplant/waterplant_A"] {
        let [obj, gltf] =
            ["obj", "gltf"].map(|e| Model::load(models.join(stem).with_extension(e)).unwrap());
        assert_eq!((&obj.materials, &obj.images), (&gltf.materials, &gltf.images));
        let (a, b) = (&obj.parts[0].mesh, &gltf.parts[0].mesh);
        assert_eq!(a.indices.len(), b.indices.len());
        assert_near(volume(a), volume(b));
        for i in 0..a.positions.len() {
            let is_twin = |j: usize| {
                a.positions[i].abs_diff_eq(b.positions[j], 1e-4)
                    && a.uvs[i].abs_diff_eq(b.uvs[j], 1e-4)
                    && a.normals[i].abs_diff_eq(b.normals[j], 0.02)
            };
            assert!((0..b.positions.len()).any(is_twin), "{stem}: vertex {i}");
        }
    }
}

#[test]
fn shapes_match_their_descriptions() {
    let Some(models) = models() else { return };
    let mesh = |name: &str| Model::load(models.join(name)).unwrap().parts.remove(0).mesh;
    assert_near(volume(&mesh("BoxInterleaved/BoxInterleaved.glb")), 1.0);
    assert_near(area(&mesh("AssimpObjEdgeCases/testmixed.obj")), 6.0);
    assert_eq!(mesh("SimpleInstancing/SimpleInstancing.glb").indices.len(), 125 * 36);
    let ring = mesh("AssimpObjEdgeCases/concave_polygon.obj");
    assert_near(area(&ring), area_vectors(&ring).iter().sum::<Vec3>().length());

    let mirrored = Model::load(models.join("NegativeScaleTest/NegativeScaleTest.glb")).unwrap();
    for mesh in mirrored.parts.iter().map(|part| &part.mesh) {
        for (triangle, face) in mesh.indices.chunks(3).zip(area_vectors(mesh)) {
            assert!(mesh.normals[triangle[0] as usize].dot(face) >= 0.0);
        }
    }
}

#[test]
fn a_rotated_arrow_points_at_its_marker() {
    let Some(models) = models() else { return };
    let model = Model::load(models.join("TextureTransformTest/TextureTransformTest.gltf")).unwrap();
    let rotated = model.materials.iter().find(|material| material.name == "Rotation").unwrap();
    // The quad's UVs of the "correct" and the "not supported" marker, from their nodes.
    let [correct, unrotated] = [[0.420_952, 1.016_267], [0.777_817; 2]].map(glam::Vec2::from);
    assert!(
        rotated.texture.unwrap().transform.transform_point2(correct).abs_diff_eq(unrotated, 1e-4)
    );
}

#[test]
fn a_sheet_loads_from_either_file() {
    let Some(models) = models() else { return };
    for name in ["round.xml", "square.png"] {
        let sheet = Sheet::load(models.join("KenneyAnimalSheet").join(name)).unwrap();
        assert_eq!((sheet.cells.len(), sheet.cells[0].name.as_str()), (30, "bear.png"));
    }
}
