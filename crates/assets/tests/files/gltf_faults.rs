use massdraw_assets::{Error, Model};
use serde_json::{Value, json};

use crate::gltf_file::*;
use crate::support::*;

/// Uses most of what the loader reads. Accessor 1 is the indices, and 2 the UVs.
pub fn sample() -> GltfFile {
    let mut file = GltfFile::new(&TRIANGLE);
    file.primitive()["indices"] = file.accessor("SCALAR", U16, &[0_u16, 1, 2]).into();
    let png = std::fs::read(file.folder.write_png("red.png", RED)).unwrap();
    let image = json!({"bufferView": file.view(&png)});
    file.texture(image);
    file.make_sparse(&[0, 2], &[[-1.0; 3], [2.0; 3]]);
    file.json["bufferViews"][0]["byteStride"] = 12.into();
    file.json["extensionsRequired"] = json!([]);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 0}}});
    file.json["nodes"] =
        json!([{"children": [1], "scale": [1, 1, 1]}, {"mesh": 0, "extensions": instancing}]);
    file
}

#[test]
fn faults_name_the_file_and_the_cause() {
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "not supported: glTF 1.0"),
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "KHR_draco_mesh_compression",
        ),
        ("/nodes/0/children", json!([0]), "node 0 is in a cycle"),
        ("/nodes/0/children", json!([7]), "nodes[0].children[0]"),
        ("/nodes/0/children", json!([]), "no triangles"),
        ("/nodes/0/scale/0", json!(3e38), "inf"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9"),
        (
            "/meshes/0/primitives/0",
            json!({"attributes": {"POSITION": 0}, "mode": 0}),
            "only points",
        ),
        ("/accessors/0/count", json!("3"), "accessors[0].count"),
        ("/accessors/0/count", json!(4), "accessor 0 needs 48 bytes"),
        ("/accessors/0/count", json!(2), "sparse indices of accessor 0"),
        ("/accessors/0/count", json!(1_u64 << 40), "limit"),
        ("/accessors/1/count", json!(0), "count of 0"),
        ("/accessors/1/count", json!(2), "not a multiple of 3"),
        ("/accessors/1/bufferView", json!(2), "out of range for 3 vertices"),
        ("/accessors/2/count", json!(2), "TEXCOORD_0 has 2 items"),
        ("/accessors/2/type", json!("MAT2"), "accessor 2 holds Mat2"),
        ("/bufferViews/0/byteStride", json!(8), "stride of 8"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer view 0"),
        ("/images/0", json!({}), "image 0"),
        ("/images/0", json!({"uri": "lost.png"}), "lost.png"),
        ("/images/0", json!({"uri": "."}), "not a regular file"),
        ("/images/0", json!({"uri": "data:image/png;base64,!"}), "data URI"),
        ("/images/0", json!({"uri": "https://example.invalid/a.png"}), "not supported: fetching"),
    ] {
        let mut file = sample();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_error(file.load(), &["model.gltf", cause]);
    }
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_model() {
    let mut file = GltfFile::new(&[[0.0; 3]; 3000]);
    file.json["nodes"] = (0..20_000).map(|_| json!({"mesh": 0})).collect();
    file.json["scenes"] = json!([]);
    let error = assert_error(file.load(), &["60000000 vertices"]);
    assert!(matches!(error.root_cause(), Error::TooLarge { .. }));
}

#[test]
fn truncated_files_are_refused() {
    let file = sample();
    let glb = file.glb();
    for length in (0..32).chain((32..glb.len()).step_by(37)) {
        assert_error(Model::load(file.folder.write("cut.glb", &glb[..length])), &["cut.glb"]);
    }
    file.folder.write("cut.bin", &file.buffer[..20]);
    let path = file.folder.write("whole.gltf", file.text(Some("cut.bin")));
    assert_error(Model::load(path), &["whole.gltf", "cut.bin", "has 20"]);
}

#[test]
fn any_one_wrong_value_gives_an_error_or_a_valid_model() {
    let mut file = sample();
    let original = file.json.clone();
    for pointer in pointers(&original) {
        for value in json!([null, 0, 1, 2, 5, I8, 5125, u32::MAX, u64::MAX, "VEC4", [], {}])
            .as_array()
            .unwrap()
        {
            file.json = original.clone();
            *file.json.pointer_mut(&pointer).unwrap() = value.clone();
            let is_sound = match file.load() {
                Ok(model) => model.parts.iter().all(|part| part.mesh.validate().is_ok()),
                Err(error) => error.to_string().contains("model.gltf"),
            };
            assert!(is_sound, "{pointer} = {value}");
        }
    }
}

/// To every value within `value`.
pub fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
        Value::Object(fields) => fields.keys().cloned().zip(fields.values()).collect(),
        _ => Vec::new(),
    };
    let below = |(key, child): (String, _)| {
        pointers(child).into_iter().chain([String::new()]).map(move |rest| format!("/{key}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}
