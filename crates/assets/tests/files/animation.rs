use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4, vec3};
use massdraw_assets::{Animation, Clip, Lod, Mesh, Model};
use serde_json::json;

use crate::gltf_file::*;
use crate::support::*;

/// Adds a clip of one channel.
pub fn animate<const N: usize>(
    file: &mut GltfFile,
    node: usize,
    path: &str,
    interpolation: &str,
    times: &[f32],
    values: &[[f32; N]],
) {
    let input = file.accessor("SCALAR", F32, times);
    let output = file.accessor(&format!("VEC{N}"), F32, values);
    let index = file.json["animations"].as_array().map_or(0, Vec::len);
    let mut clips = file.json["animations"].as_array().cloned().unwrap_or_default();
    clips.push(json!({
        "name": format!("clip {index}"),
        "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
    }));
    file.json["animations"] = clips.into();
}

pub fn quarter_turn(file: &mut GltfFile, node: usize) {
    // The second key is negated: the same rotation, which must still be reached the short way.
    let keys = [Quat::IDENTITY, -Quat::from_rotation_z(FRAC_PI_2)].map(|key| key.to_array());
    animate(file, node, "rotation", "LINEAR", &[0.0, 1.0], &keys);
}

fn turned(point: Vec3, pivot: Vec3, time: f32) -> Vec3 {
    pivot + Quat::from_rotation_z(FRAC_PI_2 * time) * (point - pivot)
}

fn positions_at(model: &Model, clip: usize, time: f32) -> Vec<Vec3> {
    let pose = model.animation.as_ref().unwrap().pose(clip, time);
    let positions = model.parts[0].mesh.skinned(&pose).positions;
    let (least, greatest) = model.animated_bounds().unwrap();
    assert!(positions.iter().all(|&p| p.clamp(least, greatest).abs_diff_eq(p, 1e-5)));
    positions
}

#[track_caller]
fn assert_at(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 2e-3), "{actual} != {expected}");
}

/// The triangle's corners follow a root, an elbow at x = 1, and both. The mesh is in hundredths.
pub fn arm() -> GltfFile {
    let mut file = GltfFile::new(&[[0.0, 0.0, 0.0], [200.0, 0.0, 0.0], [100.0, 100.0, 0.0]]);
    file.attribute("JOINTS_0", "VEC4", U8, &[[0_u8, 99, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]]);
    file.json["accessors"][1]["normalized"] = false.into();
    file.attribute("WEIGHTS_0", "VEC4", U8, &[[255_u8, 0, 0, 0], [200, 0, 0, 0], [100, 100, 0, 0]]);
    let binds = [0.0, -1.0]
        .map(|x| Mat4::from_translation(Vec3::X * x) * Mat4::from_scale(Vec3::splat(0.01)));
    file.json["skins"] =
        json!([{"joints": [1, 2], "inverseBindMatrices": file.accessor("MAT4", F32, &binds)}]);
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "scale": [9, 9, 9]},
        {"children": [2], "translation": [0, 0, 5]},
        {"translation": [1, 0, 0]},
    ]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    file
}

#[test]
fn keys_are_interpolated_as_the_specification_says() {
    let mut file = GltfFile::new(&TRIANGLE);
    let along_x = |values: &[f32]| values.iter().map(|&x| [x, 0.0, 0.0]).collect::<Vec<_>>();
    for interpolation in ["STEP", "LINEAR"] {
        animate(
            &mut file,
            0,
            "translation",
            interpolation,
            &[0.5, 1.0, 2.0],
            &along_x(&[1.0, 3.0, 4.0]),
        );
    }
    // x = t^3 + t, whose slopes at 0 and 2 are 1 and 13.
    animate(
        &mut file,
        0,
        "translation",
        "CUBICSPLINE",
        &[0.0, 2.0],
        &along_x(&[99.0, 0.0, 1.0, 13.0, 10.0, 99.0]),
    );
    animate(&mut file, 0, "translation", "LINEAR", &[0.0], &along_x(&[7.0]));
    let model = file.load().unwrap();
    for (time, expected) in [
        (0.2, [1.0, 1.0, 0.208, 7.0]),
        (0.8, [1.0, 2.2, 1.312, 7.0]),
        (1.5, [3.0, 3.5, 4.875, 7.0]),
        (-0.5, [3.0, 3.5, 4.875, 7.0]),
        (4.8, [1.0, 2.2, 1.312, 7.0]),
        (f32::NAN, [1.0, 1.0, 0.0, 7.0]),
    ] {
        for (clip, x) in expected.into_iter().enumerate() {
            assert_at(positions_at(&model, clip, time)[0], Vec3::X * x);
        }
    }
    let clips = &model.animation.as_ref().unwrap().clips;
    assert_eq!((clips[1].name.as_str(), clips[1].duration, clips[1].frames), ("clip 1", 2.0, 61));
    assert_eq!((clips[3].frames, clips[1].matrices[121].translation.x), (2, 4.0));
}

#[test]
fn a_moving_node_takes_its_children_and_leaves_the_rest() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.json["nodes"] = json!([
        {"mesh": 0, "children": [1], "scale": [2, 2, 2]},
        {"children": [2], "translation": [1, 0, 0]},
        {"mesh": 0, "translation": [0, 0, 3]},
        {"name": "camera"},
    ]);
    quarter_turn(&mut file, 3);
    assert!(file.load().unwrap().animation.is_none());
    quarter_turn(&mut file, 1);
    let model = file.load().unwrap();
    assert_eq!(model.ignored, ["animations that move no mesh"]);
    let stored = &model.parts[0].mesh.positions;
    assert_at(stored[4], vec3(4.0, 0.0, 6.0));
    for time in [0.0, 0.25, 0.99] {
        let moved = positions_at(&model, 0, time);
        for corner in 0..3 {
            assert_at(moved[corner], stored[corner]);
            assert_at(moved[3 + corner], turned(stored[3 + corner], Vec3::X * 2.0, time));
        }
    }
}

#[test]
fn a_node_can_grow_from_nothing() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.json["nodes"][0]["scale"] = json!([0, 0, 0]);
    animate(&mut file, 0, "scale", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [4.0; 3]]);
    assert_at(positions_at(&file.load().unwrap(), 0, 0.5)[1], Vec3::X * 2.0);
}

#[test]
fn a_files_levels_follow_the_node_that_they_replace() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.json["nodes"] =
        json!([{"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1]}}}, {"mesh": 0}]);
    quarter_turn(&mut file, 0);
    let model = file.load().unwrap();
    assert!(model.lods[0].parts[0].mesh == model.parts[0].mesh && model.lods[0].error < 1e-3);
}

#[test]
fn skins_bend_and_share_one_list_of_joints() {
    let mut file = arm();
    // A second skin with the joints swapped, and a third that is the first again.
    let skin = file.json["skins"][0].clone();
    file.json["skins"] = json!([skin, {"joints": [2, 1]}, skin]);
    file.json["nodes"]
        .as_array_mut()
        .unwrap()
        .extend([1, 2].map(|skin| json!({"mesh": 0, "skin": skin})));
    file.json["scenes"][0]["nodes"] = json!([0, 1, 3, 4]);
    quarter_turn(&mut file, 2);
    let model = file.load().unwrap();
    // The still joint, the elbow, and the root under two different offsets.
    assert_eq!((model.animation.as_ref().unwrap().joints, model.ignored.len()), (4, 0));

    let [root, elbow, hand, skin] =
        [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (1.0, 1.0)].map(|(x, y)| vec3(x, y, 5.0));
    assert_at(model.parts[0].mesh.positions[1], hand);
    for time in [0.0, 0.5, 0.9] {
        let moved = positions_at(&model, 0, time);
        assert_at(moved[0], root);
        assert_at(moved[1], turned(hand, elbow, time));
        assert_at(moved[2], skin.midpoint(turned(skin, elbow, time)));
        assert_at(moved[3], elbow);
        assert_at(moved[4], root + Vec3::X * 200.0);
        assert_eq!(moved[6..], moved[..3]);
    }
}

#[test]
fn a_skin_without_clips_is_fixed_in_the_pose_of_its_nodes() {
    let mut file = arm();
    file.json["nodes"][2]["rotation"] = json!(Quat::from_rotation_z(FRAC_PI_2).to_array());
    assert!(file.load().unwrap().animation.is_none() && file.mesh().joints.is_empty());
    assert_at(file.mesh().positions[1], vec3(1.0, 1.0, 5.0));
}

#[test]
fn faults_name_the_file_and_the_cause() {
    let check = |cause: &str, spoil: fn(&mut GltfFile)| {
        let mut file = arm();
        quarter_turn(&mut file, 2);
        spoil(&mut file);
        assert_error(file.load(), &["model.gltf", cause]);
    };
    check("joint 1 is used, but skin 0 has 1", |f| f.json["skins"][0]["joints"] = json!([1]));
    check("skin 0: 2 inverse bind matrices for 3", |f| {
        f.json["skins"][0]["joints"] = json!([1, 2, 0])
    });
    check("for 0 joints", |f| f.json["skins"][0]["joints"] = json!([]));
    check("skins[0].joints[1]", |f| f.json["skins"][0]["joints"] = json!([1, 9]));
    check("5000 joints", |f| f.json["skins"][0]["joints"] = vec![1; 5000].into());
    check("accessor 0 holds Vec3", |f| f.json["skins"][0]["inverseBindMatrices"] = 0.into());
    check("weights of vertex 0", |f| {
        f.attribute("WEIGHTS_0", "VEC4", F32, &[[f32::NAN, 0.0, 0.0, 0.0]; 3])
    });
    check("cycle", |f| f.json["nodes"][2]["children"] = json!([1]));
    check("animation 1 moves node 9", |f| quarter_turn(f, 9));
    check("animation 1, channel 0: 1 values for 2", |f| {
        animate(f, 2, "scale", "STEP", &[0.0, 1.0], &[[1.0; 3]])
    });
    check("rise", |f| animate(f, 2, "scale", "STEP", &[1.0, 0.0], &[[1.0; 3]; 2]));
    check("interpolation", |f| animate(f, 2, "scale", "SMOOTH", &[1.0], &[[1.0; 3]]));
    check("frames in a clip", |f| animate(f, 2, "scale", "STEP", &[1e30], &[[1.0; 3]]));
    check("clip 1: a matrix is not finite", |f| {
        animate(f, 2, "scale", "STEP", &[1.0], &[[f32::NAN; 3]])
    });
}

/// A flat sheet whose half at positive x folds up over one second.
fn hinge() -> Model {
    let mut sheet = Mesh::plane(16);
    sheet.joints = sheet.positions.iter().map(|p| [u16::from(p.x > 0.0), 0, 0, 0]).collect();
    sheet.weights = vec![Vec4::X; sheet.positions.len()];
    let fold =
        |frame| [Affine3A::IDENTITY, Affine3A::from_rotation_z(frame as f32 / 30.0 * FRAC_PI_2)];
    let clip = Clip {
        duration: 1.0,
        frames: 31,
        matrices: (0..=30).flat_map(fold).collect(),
        ..Clip::default()
    };
    Model { animation: Some(Animation { joints: 2, clips: vec![clip] }), ..model_of([sheet]) }
}

#[test]
fn normals_and_bounds_follow_the_joints() {
    let model = hinge();
    let (least, greatest) = model.animated_bounds().unwrap();
    assert_at(least, vec3(-0.5, 0.0, -0.5));
    assert_at(greatest, Vec3::splat(0.5));
    let folded = model.parts[0].mesh.skinned(&model.animation.unwrap().pose(0, 0.5));
    assert_at(folded.normals[0], Vec3::Y);
    assert_at(folded.normals[16], turned(Vec3::Y, Vec3::ZERO, 0.5));
}

#[test]
fn levels_keep_the_vertices_where_a_flat_surface_will_bend() {
    let mut model = hinge();
    model.optimise();
    model.generate_lods();
    model.validate().unwrap();
    let pose = model.animation.as_ref().unwrap().pose(0, 0.9);
    let [full, coarsest] = [&model.parts, &model.lods.last().unwrap().parts]
        .map(|parts| model_of([parts[0].mesh.skinned(&pose)]).parts);
    assert!(triangle_count(&coarsest) <= 20);
    assert!(Lod::measured(&full, coarsest).error < 0.01);
}
