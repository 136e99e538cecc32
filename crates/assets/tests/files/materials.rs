use glam::{Affine2, Vec2, Vec3, vec3};
use massdraw_assets::{Image, ImageFormat};
use serde_json::{Value, json};

use crate::gltf_file::*;
use crate::images::ktx;

fn file_with(material: Value) -> GltfFile {
    let mut file = GltfFile::new(&TRIANGLE);
    file.folder.write_png("map.png", [10, 128, 200, 0]);
    file.texture(json!({"uri": "map.png"}));
    file.attribute("TEXCOORD_1", "VEC2", F32, &[[1.0_f32; 2]; 3]);
    file.json["materials"][0] = material;
    file
}

#[test]
fn gltf_has_its_own_defaults() {
    let material = &GltfFile::new(&TRIANGLE).load().unwrap().materials[0];
    assert_eq!((material.metallic, material.roughness, material.normal_scale), (1.0, 1.0, 1.0));
    assert_eq!((material.emissive, material.textures().count()), (Vec3::ZERO, 0));
}

#[test]
fn one_image_serves_as_colour_and_as_data() {
    let mut file = file_with(json!({
        "pbrMetallicRoughness": {
            "metallicFactor": 0.25, "roughnessFactor": 0.5,
            "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0},
        },
        "normalTexture": {"index": 0, "scale": 2},
        "emissiveTexture": {"index": 0},
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }));
    file.json["extensionsRequired"] = json!(["KHR_materials_emissive_strength"]);
    let model = file.load().unwrap();
    let material = &model.materials[0];
    assert_eq!((material.metallic, material.roughness, material.normal_scale), (0.25, 0.5, 2.0));
    assert_eq!(
        (material.emissive, model.images.len(), model.ignored.len()),
        (vec3(4.0, 2.0, 0.0), 2, 0)
    );
    let images = material.textures().map(|texture| &model.images[texture.image]);
    let (color, data) =
        ((ImageFormat::Rgba8, [10, 128, 200, 255]), (ImageFormat::Rgba8Linear, [10, 128, 200, 0]));
    assert!(images.map(|image| (image.format(), image.texel(0, 0))).eq([color, data, data, color]));

    file.json["materials"][0]["extensions"]["KHR_materials_unlit"] = json!({});
    let unlit = &file.load().unwrap().materials[0];
    assert_eq!((unlit.emissive, unlit.textures().count()), (Vec3::ZERO, 1));
}

#[test]
fn the_first_map_chooses_the_coordinates() {
    let moved = json!({"KHR_texture_transform": {"offset": [1, 1], "texCoord": 1}});
    for misfit in [json!({"index": 0, "texCoord": 1}), json!({"index": 0})] {
        let model = file_with(json!({
            "normalTexture": {"index": 0, "extensions": moved},
            "emissiveTexture": misfit,
            "emissiveFactor": [1, 1, 1],
        }));
        let model = model.load().unwrap();
        let material = &model.materials[0];
        assert_eq!(model.parts[0].mesh.uvs, [Vec2::ONE; 3]);
        assert_eq!(
            material.normal_texture.unwrap().transform,
            Affine2::from_translation(Vec2::ONE)
        );
        assert_eq!((material.emissive, material.emissive_texture), (Vec3::ZERO, None));
        assert_eq!(model.ignored, ["emissive maps with UVs or a transform of their own"]);
    }
}

#[test]
fn data_is_averaged_plainly() {
    let texels = [[0, 0, 90, 0], [255, 30, 0, 255], [0, 60, 0, 0]];
    let levels = Image::from_fn([3, 1], |x, _| texels[x as usize]).into_linear().mip_chain();
    assert_eq!(
        (levels[0].texels(), levels[1].texels()),
        (texels.as_flattened(), &[85, 30, 30, 85][..])
    );
    assert!(levels.iter().all(|level| level.format() == ImageFormat::Rgba8Linear));
    assert_eq!(levels[0].crop([1, 0], [1, 1]).unwrap().format(), ImageFormat::Rgba8Linear);
}

#[test]
fn data_in_ktx2_keeps_its_bytes_or_is_left_out() {
    let mut file = file_with(json!({"normalTexture": {"index": 0}}));
    let mut load = |format, bytes: &[u8]| {
        file.json["images"][0]["uri"] = data_uri(&ktx(format, [1, 1], 0, &[bytes])).into();
        file.load().unwrap()
    };
    assert_eq!(load(ktx2::Format::R8G8B8A8_UNORM, &[128; 4]).images[0].texels(), [128; 4]);
    for format in [ktx2::Format::BC5_UNORM_BLOCK, ktx2::Format::BC7_SRGB_BLOCK] {
        let model = load(format, &[0; 16]);
        assert!(model.images.is_empty() && model.ignored[0].starts_with("normal maps (KTX2"));
    }
}
