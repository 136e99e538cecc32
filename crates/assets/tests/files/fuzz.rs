//! Damaged files give usable data or an error that names the file, and never a panic.

use std::path::Path;

use fastrand::Rng;
use ktx2::Format;
use massdraw_assets::{Error, Image, Mesh, Model, Sheet, coverage_scales};
use serde_json::json;

use crate::gltf_file::*;
use crate::mutation::{damaged_bytes, damaged_text, fuzz};
use crate::support::*;
use crate::{animation, gltf_faults, images};

const OBJ: &str = "# made by hand\nmtllib a.mtl\nv 0 0 0 1 0 0\nv 4 0 0\nv 4 4 0 1\nv 2 1 0\nv 0 4 0\n\
    vt 0 0\nvt 1\nvn 0 0 1\no leaf\nusemtl green leaf\nf 1/1/1 2/2/1 3/1/1 \\\n4/2/1 -1/-1/-1\n\
    usemtl bark\nf 1//1 2//1 6//1\nl 1 2\nv 1 1 1\n";
const MTL: &str = "newmtl green leaf\nKd 0.5\nKe 1 0 0\nd 0.5\nNs 250\nillum 2\n\
    map_Kd -s 2 2 1 -o 0.5 -clamp on a.png\nmap_d a.png\nnewmtl bark\nPr 0.5\nTr 0.25\nbump a.png\n";
const SHEET: &str = "<?xml version='1.0'?>\n<TextureAtlas imagePath='a.png'>\n<!-- two -->\n\
    <SubTexture name='a' x='0' y='0' width='2' height='2'/>\n\
    <SubTexture name='b' x='2' y='1' width='2.0' height='1' rotated='false'/>\n</TextureAtlas>";

/// Whether it loaded, in which case it has gone through `further`.
fn is_accepted<T>(path: &Path, result: Result<T, Error>, further: fn(T)) -> bool {
    let names_file = |error: Error| assert!(error.to_string().contains(path.to_str().unwrap()));
    result.map(further).map_err(names_file).is_ok()
}

/// All that a scene does with a model.
fn prepare_model(mut model: Model) {
    model.optimise();
    model.generate_lods();
    model.validate().unwrap();
    model.animated_bounds();
    for part in &mut model.parts {
        let covered = part.mesh.split_into_meshlets().iter().map(|it| it.triangles).sum::<u32>();
        assert_eq!(3 * covered as usize, part.mesh.indices.len());
    }
    model.images.into_iter().for_each(prepare_image);
}

fn prepare_image(image: Image) {
    let levels = image.decompressed().mip_chain();
    assert_eq!(levels.last().unwrap().size(), [1, 1]);
    assert!(coverage_scales(&levels, 0.5).iter().all(|scale| scale.is_finite()));
}

#[test]
fn obj_and_mtl() {
    let (folder, ball) = (Folder::new(), Mesh::sphere(6));
    folder.write_png("a.png", GREEN);
    let vertices = ball.positions.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z));
    let faces =
        ball.indices.chunks(3).map(|t| format!("f {} {} {}\n", t[0] + 1, t[1] + 1, t[2] + 1));
    let ball: String = vertices.chain(faces).collect();
    fuzz(1000, |random| {
        let mut texts = [OBJ, MTL].map(str::to_owned);
        match random.u8(..4) {
            0 => texts[0] = damaged_text(&ball, random),
            1 => texts[1] = damaged_text(MTL, random),
            _ => texts[0] = damaged_text(OBJ, random),
        }
        folder.write("a.mtl", &texts[1]);
        let path = folder.write("a.obj", &texts[0]);
        is_accepted(&path, Model::load(&path), prepare_model)
    });
}

/// A skin, a moving node, a spline, and levels of detail.
fn rigged() -> GltfFile {
    let mut file = animation::arm();
    file.attribute("NORMAL", "VEC3", I8, &[[0_i8, 0, 127]; 3]);
    file.attribute("COLOR_0", "VEC4", U16, &[[9_u16; 4]; 3]);
    let lod = json!({"mesh": 0, "extensions": {"MSFT_lod": {"ids": [4]}}});
    file.json["nodes"].as_array_mut().unwrap().extend([lod, json!({"mesh": 0})]);
    file.json["nodes"][2]["children"] = json!([3]);
    file.primitive()["mode"] = 5.into();
    animation::quarter_turn(&mut file, 2);
    animation::animate(&mut file, 3, "scale", "CUBICSPLINE", &[0.0, 0.25], &[[1.0; 3]; 6]);
    file
}

fn damage_json(file: &mut GltfFile, pointers: &[String], random: &mut Rng) {
    let odd =
        json!([null, [], {}, -1, 0.5, 3e38, 1e-42, 65_536, u32::MAX, u64::MAX, I16, F32, "MAT3"]);
    for _ in 0..random.u8(1..4) {
        let [to, from] = [(); 2].map(|()| &pointers[random.usize(..pointers.len())]);
        let value = match random.u8(..4) {
            0 => file.json.pointer(from).cloned().unwrap_or_default(),
            1 => random.choice(odd.as_array().unwrap()).unwrap().clone(),
            _ => random.u8(..7).into(),
        };
        file.json.pointer_mut(to).into_iter().for_each(|place| *place = value.clone());
    }
}

#[test]
fn gltf() {
    for mut file in [gltf_faults::sample(), rigged()] {
        file.load().unwrap();
        let (json, buffer) = (file.json.clone(), file.buffer.clone());
        let pointers = gltf_faults::pointers(&json);
        fuzz(1000, |random| {
            (file.json, file.buffer) = (json.clone(), buffer.clone());
            let kind = random.u8(..8);
            match kind {
                0 => {}
                1 | 2 => file.buffer = damaged_bytes(&buffer, random),
                _ => damage_json(&mut file, &pointers, random),
            }
            let glb = if kind == 0 { damaged_bytes(&file.glb(), random) } else { file.glb() };
            let path = file.folder.write("a.glb", glb);
            is_accepted(&path, Model::load(&path), prepare_model)
        });
    }
}

#[test]
fn ktx_and_png() {
    let samples = [
        images::ktx(Format::BC7_SRGB_BLOCK, [5, 3], 0, &[&[0x40; 32], &[7; 16]]),
        images::ktx(Format::BC1_RGB_SRGB_BLOCK, [4, 4], 0, &[&[9, 9, 1, 1, 0, 1, 2, 3]]),
        images::ktx(Format::R8G8B8A8_UNORM, [2, 1], 0, &[&[200; 8], &RED]),
        images::png(2, png::ColorType::Indexed, png::BitDepth::One, &[0b0100_0000]),
    ];
    let folder = Folder::new();
    fuzz(2000, |random| {
        let path = folder.write("a.any", damaged_bytes(random.choice(&samples).unwrap(), random));
        is_accepted(&path, Image::load(&path), prepare_image)
    });
}

#[test]
fn sheets() {
    let folder = Folder::new();
    folder.write_png("a.png", RED);
    fuzz(1000, |random| {
        let path = folder.write("a.xml", damaged_text(SHEET, random));
        is_accepted(&path, Sheet::load(&path), |Sheet { image, cells }| {
            cells.iter().for_each(|cell| drop(image.crop(cell.origin, cell.size).unwrap()));
        })
    });
}
