use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use massdraw_assets::{AlphaMode, Model, Wrap};
use serde_json::json;

use crate::gltf_file::*;
use crate::support::*;

#[track_caller]
fn assert_positions(actual: &[Vec3], expected: &[[f32; 3]]) {
    let is_near = |(a, b): (&Vec3, &[f32; 3])| a.abs_diff_eq(Vec3::from(*b), 1e-4);
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_near),
        "{actual:?}"
    );
}

#[test]
fn buffers_may_be_embedded_or_in_untidily_named_files() {
    let file = GltfFile::new(&TRIANGLE);
    file.folder.write("data/Café 1.BIN", &file.buffer);
    let windows_text = |uri| format!("\u{feff}{}", file.text(Some(uri)).replace('\n', "\r\n"));
    for path in [
        file.folder.write("binary.GLB", file.glb()),
        file.folder.write("escaped.gltf", file.text(Some("data/Caf%C3%A9%201.BIN"))),
        file.folder.write("windows.glTF", windows_text(".\\Data\\CAFÉ 1.bin")),
    ] {
        assert_positions(&Model::load(path).unwrap().parts[0].mesh.positions, &TRIANGLE);
    }
}

#[test]
fn integers_may_be_written_with_a_point() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.json["nodes"][0]["mesh"] = json!(0.0);
    file.json["accessors"][0]["count"] = json!(3.0);
    assert_positions(&file.mesh().positions, &TRIANGLE);
}

#[test]
fn a_child_is_moved_by_itself_and_then_by_its_parent() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.json["nodes"] = json!([
        {"children": [1], "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2], "translation": [0, 0, 5]},
        {"mesh": 0, "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]},
    ]);
    let expected = [[0.0, 10.0, 5.0], [0.0, 12.0, 5.0], [-1.0, 10.0, 5.0]];
    assert_positions(&file.mesh().positions, &expected);
    file.json["scenes"] = json!([]);
    assert_positions(&file.mesh().positions, &expected);
}

#[test]
fn only_the_default_scene_is_read() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [0, 0, 3]}]);
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}, {"name": "empty"}]);
    file.json["scene"] = 1.into();
    assert_eq!(file.load().unwrap().bounds(), Some((vec3(0.0, 0.0, 3.0), vec3(1.0, 1.0, 3.0))));
}

#[test]
fn a_long_chain_of_nodes_does_not_overflow_the_stack() {
    let mut file = GltfFile::new(&TRIANGLE);
    let chain = (1..=20_000).map(|child| json!({"children": [child], "translation": [1, 0, 0]}));
    file.json["nodes"] = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(file.mesh().positions[0].x, 20_000.0);
}

#[test]
fn strips_and_fans_keep_one_winding() {
    // A 2x1 rectangle, with a far vertex that nothing uses.
    let grid = [[9, 9], [0, 1], [0, 0], [1, 1], [1, 0], [2, 1], [2, 0]];
    let positions = grid.map(|[x, y]| [x as f32, y as f32, 0.0]);
    for (mode, indices) in [
        (4, &[2_u8, 6, 5, 2, 5, 1][..]),
        (5, &[1, 2, 3, 4, 4, 3, 3, 4, 5, 6]),
        (6, &[4, 6, 5, 3, 1, 2]),
    ] {
        let mut file = GltfFile::new(&positions);
        file.primitive()["indices"] = file.accessor("SCALAR", U8, indices).into();
        file.primitive()["mode"] = mode.into();
        assert!(area_vectors(&file.mesh()).iter().all(|face| face.z > 0.0), "mode {mode}");
        assert_near(area(&file.mesh()), 2.0);
        assert_eq!(file.load().unwrap().bounds(), Some((Vec3::ZERO, vec3(2.0, 1.0, 0.0))));
    }
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut file = GltfFile::new(&[[7.0; 3]; 3]);
    file.make_sparse(&[1, 2], &TRIANGLE[1..]);
    assert_positions(&file.mesh().positions, &[[7.0; 3], TRIANGLE[1], TRIANGLE[2]]);
    file.json["accessors"][0]["bufferView"].take();
    assert_positions(&file.mesh().positions, &TRIANGLE);
}

#[test]
fn interleaved_and_quantized_attributes_are_unpacked() {
    let mut file = GltfFile::new(&TRIANGLE);
    // Three shorts of position, two of normalized UV, and one of padding.
    let view =
        file.view(&[[0_i16, 0, 0, 0, 32767, 1], [300, 0, 0, -32768, 0, 1], [0, -2, 0, 0, 0, 1]]);
    file.json["bufferViews"][view]["byteStride"] = 12.into();
    file.json["accessors"] = json!([
        {"bufferView": view, "componentType": I16, "type": "VEC3", "count": 3},
        {"bufferView": view, "componentType": I16, "type": "VEC2", "count": 3, "byteOffset": 6, "normalized": true},
    ]);
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.primitive()["attributes"]["TEXCOORD_0"] = 1.into();
    file.attribute("COLOR_0", "VEC4", U8, &[[255_u8, 0, 51, 102]; 3]);
    let mesh = file.mesh();
    assert_positions(&mesh.positions, &[[0.0; 3], [300.0, 0.0, 0.0], [0.0, -2.0, 0.0]]);
    assert_eq!(mesh.uvs, [Vec2::Y, Vec2::NEG_X, Vec2::ZERO]);
    assert_eq!(mesh.colors, [vec4(1.0, 0.0, 0.2, 0.4); 3]);
}

#[test]
fn primitives_of_one_material_merge_and_keep_their_looks() {
    let mut file = GltfFile::new(&TRIANGLE);
    let bare = file.primitive().clone();
    file.attribute("NORMAL", "VEC3", F32, &[[0.0_f32, 0.0, 2.0], [0.0; 3], [0.0, 0.0, 1.0]]);
    file.attribute("COLOR_0", "VEC3", F32, &[[0.5_f32; 3]; 3]);
    file.json["meshes"][0]["primitives"] = json!([bare, file.primitive(), bare]);
    file.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    let mesh = file.mesh();
    assert_eq!(area_vectors(&mesh), [Vec3::Z * 0.5; 3]);
    assert_flat_normals(&mesh);
    assert_eq!(
        mesh.colors,
        [[Vec4::ONE; 3], [vec4(0.5, 0.5, 0.5, 1.0); 3], [Vec4::ONE; 3]].concat()
    );
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut file = GltfFile::new(&TRIANGLE);
    let attributes = json!({
        "TRANSLATION": file.accessor("VEC3", F32, &[[0.0_f32; 3], [5.0, 0.0, 0.0]]),
        "ROTATION": file.accessor("VEC4", I8, &[[0_i8, 0, 0, 127], [0, 0, 90, 90]]),
        "SCALE": file.accessor("VEC3", F32, &[[1.0_f32; 3], [3.0, 1.0, 1.0]]),
    });
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let first = [[0.0; 3], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    let second = [[10.0, 0.0, 0.0], [10.0, 6.0, 0.0], [8.0, 0.0, 0.0]];
    assert_positions(&file.mesh().positions, &[first, second].concat());
}

#[test]
fn a_material_brings_its_sampler_transform_and_uv_set() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.folder.write_png("red.png", RED);
    file.texture(json!({"uri": "red.png"}));
    file.attribute("TEXCOORD_1", "VEC2", U16, &[[u16::MAX; 2]; 3]);
    file.json["textures"][0]["sampler"] = 0.into();
    file.json["samplers"] = json!([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}]);
    let transform =
        json!({"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1});
    file.json["materials"][0] = json!({
        "alphaMode": "MASK",
        "doubleSided": true,
        "extensions": {"KHR_materials_unlit": {}},
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4],
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
        },
    });
    let model = file.load().unwrap();
    let (material, texture) = (&model.materials[0], model.materials[0].texture.unwrap());
    assert_eq!(
        (material.base_color, material.alpha),
        (vec4(0.1, 0.2, 0.3, 0.4), AlphaMode::Mask(0.5))
    );
    assert!(material.double_sided && material.unlit && texture.nearest);
    assert_eq!(texture.wrap, [Wrap::Clamp, Wrap::Mirror]);
    assert_eq!(model.parts[0].mesh.uvs, [Vec2::ONE; 3]);
    // A quarter turn counter-clockwise from the bottom left corner: u points up, and v right.
    assert!(texture.transform.transform_point2(Vec2::ONE).abs_diff_eq(vec2(0.25, 0.5), 1e-6));
}

#[test]
fn only_used_images_are_decoded_and_an_opaque_material_gets_no_alpha() {
    let mut file = GltfFile::new(&TRIANGLE);
    let png = std::fs::read(file.folder.write_png("clear.png", [9, 8, 7, 0])).unwrap();
    for image in [json!({"uri": data_uri(&png)}), json!({"bufferView": file.view(&png)})] {
        file.texture(json!(null));
        file.json["images"] = json!([image, {"uri": "unused and missing.png"}]);
        let opaque = file.json["materials"][0].clone();
        file.json["materials"] = json!([opaque, opaque, opaque]);
        file.json["materials"][1]["alphaMode"] = "BLEND".into();
        let attributes = file.primitive()["attributes"].clone();
        file.json["meshes"][0]["primitives"] =
            (0..3).map(|i| json!({"attributes": attributes, "material": i})).collect();

        let model = file.load().unwrap();
        let texels =
            model.materials.iter().map(|m| model.images[m.texture.unwrap().image].texel(0, 0));
        assert_eq!(texels.collect::<Vec<_>>(), [[9, 8, 7, 255], [9, 8, 7, 0], [9, 8, 7, 255]]);
        assert_eq!(model.images.len(), 2);
    }
}

#[test]
fn what_is_left_out_is_named() {
    let mut file = GltfFile::new(&TRIANGLE);
    assert_eq!(file.load().unwrap().ignored, [""; 0]);
    file.json["extensionsUsed"] = json!(["KHR_materials_unlit", "EXT_unknown"]);
    file.json["animations"] =
        json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    file.json["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": 0, "_ID": 0}, "targets": [{"POSITION": 0}]},
        {"attributes": {"POSITION": 0}, "mode": 0},
        {"attributes": {"POSITION": 0}, "mode": 3},
    ]);
    let expected = [
        "EXT_unknown",
        "animated properties other than transforms",
        "custom vertex attributes",
        "lines",
        "morph targets",
        "points",
    ];
    assert_eq!(file.load().unwrap().ignored, expected);
    assert_near(area(&file.mesh()), 0.5);
}
