use glam::{Vec2, Vec3, Vec4, vec2, vec4};
use massdraw_assets::{AlphaMode, Error, MaterialData, Mesh, Model, Wrap};

use crate::support::*;

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn load(text: &str) -> Result<Model, Error> {
    Model::load(Folder::new().write("model.obj", text))
}

fn mesh(text: &str) -> Mesh {
    let [part] = load(text).unwrap().parts.try_into().unwrap();
    part.mesh.validate().unwrap();
    part.mesh
}

/// A triangle of a material with these statements, beside `leaf.png`.
fn with_material(statements: &str) -> Result<Model, Error> {
    let folder = Folder::new();
    folder.write_png("leaf.png", GREEN);
    folder.write("a.mtl", format!("newmtl m\n{statements}\n"));
    Model::load(
        folder.write("a.obj", format!("mtllib a.mtl\n{CORNERS}vt 0 0\nusemtl m\nf 1/1 2/1 3/1")),
    )
}

fn material(statements: &str) -> MaterialData {
    with_material(statements).unwrap().materials.remove(0)
}

#[test]
fn concave_polygons_are_covered_once_from_any_corner_in_any_plane() {
    let letter_u = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let dart = [[0, 0], [2, 1], [4, 0], [2, 4]];
    for (outline, expected) in [(&letter_u[..], 7.0), (&dart, 6.0)] {
        for (right, up) in
            [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::X), (Vec3::Z, Vec3::new(0.6, 0.8, 0.0))]
        {
            for start in 0..outline.len() {
                let points = outline.iter().map(|&[x, y]| right * x as f32 + up * y as f32);
                let vertices: String =
                    points.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
                let face: String = (0..outline.len())
                    .map(|i| format!(" {}", (start + i) % outline.len() + 1))
                    .collect();
                let mesh = mesh(&format!("{vertices}f{face}"));
                assert_near(area(&mesh), expected);
                assert_near(
                    area_vectors(&mesh).iter().sum::<Vec3>().dot(right.cross(up)),
                    expected,
                );
            }
        }
    }
}

#[test]
fn faces_may_differ_in_their_attributes() {
    let mesh = mesh(&format!(
        "{CORNERS}vt 0.25 0.125\nvt 1\nvn 0 0 3\nf 3 2 1\nf 1/1 2/2 3/-2\nf -3//1 -2//1 -1//1"
    ));
    assert_eq!(area_vectors(&mesh), [Vec3::Z * -0.5, Vec3::Z * 0.5, Vec3::Z * 0.5]);
    assert_flat_normals(&mesh);
    assert_eq!(mesh.uvs[3..6], [vec2(0.25, 0.875), Vec2::ONE, vec2(0.25, 0.875)]);
}

#[test]
fn vertex_colours_are_srgb_on_either_scale() {
    for (full, half) in [(1.0, 0.5), (255.0, 127.5)] {
        let colors =
            mesh(&format!("v 0 0 0\nv 1 0 0 {full} 0 0\nv 0 1 0 0 {half} 0 1\nf 1 2 3")).colors;
        let expected = [Vec4::ONE, vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 0.214, 0.0, 1.0)];
        assert!((0..3).all(|i| colors[i].abs_diff_eq(expected[i], 1e-3)), "{colors:?}");
    }
}

#[test]
fn files_as_windows_tools_write_them() {
    let folder = Folder::new();
    folder.write_png("Mats/maps/E\u{301}corce 1.PNG", RED);
    folder.write(
        "Mats/My Lib.mtl",
        "\u{feff}newmtl\tMaterial #25\r\n\tKd 0.5 # grey\r\n\tmap_Kd Maps\\écorce 1.png\r\n",
    );
    let text = b"\xef\xbb\xbfmtllib\tmats\\my lib.MTL\r\n# caf\xe9 in C:\\\r\nv\t0 0 0 # origin\r\n  v 1 0 0\rv 0 1 0\r\n\
        vt 0 0\r\nusemtl\tMaterial  #25 \r\nf 1/1 2/1 \\\r\n 3/1 # face";
    let model = Model::load(folder.write("Tree.OBJ", text)).unwrap();
    assert_eq!(model.ignored, [""; 0]);
    assert_near(area(&model.parts[0].mesh), 0.5);
    assert_eq!(model.materials[0].name, "Material #25");
    assert_eq!(model.materials[0].base_color, vec4(0.5, 0.5, 0.5, 1.0));
    assert_eq!(model.images[0].texel(0, 0), RED);
}

#[test]
fn faces_gather_by_material_across_libraries() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl unused\nmap_Kd lost.png");
    folder.write("b.mtl", "newmtl blue\nKd 0 0 1");
    let faces =
        ["red", "blue", "red"].map(|name| format!("o part\nusemtl {name}\nf 1 2 3\n")).concat();
    let model = Model::load(folder.write("a.obj", format!("mtllib a.mtl b.mtl\n{CORNERS}{faces}")))
        .unwrap();
    let parts = model
        .parts
        .iter()
        .map(|part| (model.materials[part.material].base_color.truncate(), area(&part.mesh)));
    assert_eq!(parts.collect::<Vec<_>>(), [(Vec3::X, 1.0), (Vec3::Z, 0.5)]);
    assert_eq!(model.ignored, [""; 0]);
}

#[test]
fn material_statements() {
    for (statements, color, alpha) in [
        ("d 0.25", vec4(1.0, 1.0, 1.0, 0.25), AlphaMode::Blend),
        ("Tr 0.25", vec4(1.0, 1.0, 1.0, 0.75), AlphaMode::Blend),
        ("d 1\nTr 1\nKd 0 0 0", Vec4::W, AlphaMode::Opaque),
        ("Kd 1 0.5 0\nmap_Kd leaf.png", vec4(1.0, 0.5, 0.0, 1.0), AlphaMode::Opaque),
        ("Kd 0 0 0\nmap_Kd leaf.png\nmap_d leaf.png", Vec4::ONE, AlphaMode::Blend),
    ] {
        let material = material(statements);
        assert_eq!((material.base_color, material.alpha), (color, alpha), "{statements}");
    }
    assert!(material("illum 0").unlit && !material("illum 2").unlit);
}

#[test]
fn map_options_work_from_the_bottom_left() {
    let options = "-bm 1 -s 2 0.5 1 -o 0.25 0.125 -clamp on";
    let texture =
        material(&format!("map_Kd {options} C:\\Users\\artist\\leaf.png")).texture.unwrap();
    assert_eq!(texture.wrap, [Wrap::Clamp; 2]);
    // The file's (0, 0) and (1, 1) go to its (0.25, 0.125) and (2.25, 0.625).
    assert_eq!(texture.transform.transform_point2(Vec2::Y), vec2(0.25, 0.875));
    assert_eq!(texture.transform.transform_point2(Vec2::X), vec2(2.25, 0.375));
}

#[test]
fn shine_and_glow() {
    for (statements, metallic, roughness, emissive) in [
        ("Kd 1", 0.0, 1.0, Vec3::ZERO),
        ("Ns 250\nKe 2 0 0", 0.0, 0.5, Vec3::X * 2.0),
        ("Ns 9000\nKe 1\nmap_Ke leaf.png", 0.0, 0.0, Vec3::ZERO),
        ("Ns 250\nPr 0.25\nPm 1", 1.0, 0.25, Vec3::ZERO),
    ] {
        let read = &with_material(statements).unwrap().materials[0];
        assert_eq!((read.metallic, read.roughness, read.emissive), (metallic, roughness, emissive));
    }
}

#[test]
fn what_is_left_out_is_named() {
    let model =
        load(&format!("mtllib lost.mtl\n{CORNERS}usemtl oak\nl 1 2 3\np 1\nf 1 2 3")).unwrap();
    assert_near(area(&model.parts[0].mesh), 0.5);
    let expected = [
        "lines",
        "points",
        "the missing material library `lost.mtl`",
        "the undefined material `oak`",
    ];
    assert_eq!(model.ignored, expected);
    let model = with_material("map_Kd lost.png\nmap_Bump leaf.png\nKe 1 0 0").unwrap();
    assert_eq!(model.ignored, ["`map_Bump` maps", "the missing texture `lost.png`"]);
}

#[test]
fn faults_name_the_file_the_line_and_the_cause() {
    for (statements, cause) in [
        ("f 1 2 4", "line 4: index 4 is out of range"),
        ("f 0 1 2", "line 4: index 0"),
        ("vt 0 0\nf 1/-9 2/1 3/1", "line 5: index -9"),
        ("vt 0 0\nf 1/1 2/1 3", "line 5: only some corners"),
        ("f 1 2 x", "line 4: `x`"),
        ("f 1 \\\n2 3\nv 1,5 0 0", "line 6: `1,5` is no number"),
        ("v 1 2", "line 4"),
        ("v nan 0 0\nf 1 2 3 4", "NaN"),
        ("l 1 2", "no triangles, only lines"),
        ("", "no triangles"),
    ] {
        assert_error(load(&format!("{CORNERS}{statements}")), &["model.obj", cause]);
    }
    assert_error(with_material("\nKd 1 0"), &["a.obj", "a.mtl", "line 3"]);
    assert_error(with_material("map_Kd a.mtl"), &["a.obj", "not a PNG"]);
    let libraries: String = (0..5000).map(|n| format!("mtllib {n}.mtl\n")).collect();
    assert_error(load(&libraries), &["model.obj", "4097 material libraries"]);
    assert_error(Model::load("tree.fbx"), &["tree.fbx", "not supported"]);
}

#[test]
fn tangled_polygons_give_valid_meshes() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let vertices: String = (0..9)
            .map(|_| format!("v {} {} {}\n", random.u8(..4), random.u8(..4), random.u8(..2)))
            .collect();
        let corners = random.usize(4..120);
        let face: String = (0..corners).map(|_| format!(" {}", random.u8(1..=9))).collect();
        assert!(mesh(&format!("{vertices}f 1 2 3\nf{face}")).indices.len() >= 3);
    }
}

/// A long file is read in pieces, side by side.
#[test]
fn a_long_file_carries_indices_materials_colours_and_line_numbers_through() {
    const FACES: usize = 30_000;
    let mut text = String::new();
    for face in 0..FACES {
        let color = if face == FACES / 2 { "0 1 0" } else { "" };
        text += if face == FACES / 3 { "usemtl late\r\n" } else { "\r\n" };
        text +=
            &format!("v {face} \\\r\n0 0\r\nv {face} \\ \r\n1 0 {color}\r\nf -2 \\\r\n-1 \\\r\n");
        text += &format!("{}\r\n", 2 * FACES + 1);
    }
    text += "v 0 0 1\r\n";
    let model = load(&text).unwrap();
    assert_eq!(model.materials[1].name, "late");
    assert_eq!(triangle_count(&model.parts[..1]), FACES / 3);
    let expected = (0..FACES).map(|x| [Vec3::X * x as f32, Vec3::X * x as f32 + Vec3::Y, Vec3::Z]);
    assert!(model.parts.iter().flat_map(|part| triangles(&part.mesh)).eq(expected));
    let Mesh { positions, colors, .. } = &model.parts[1].mesh;
    let painted = positions.iter().zip(colors).filter(|(_, color)| **color != Vec4::ONE);
    assert!(painted.map(|(at, _)| *at).eq([Vec3::new((FACES / 2) as f32, 1.0, 0.0)]));

    let line = format!("line {}", 8 * FACES + 2);
    assert_error(load(&format!("{text}v x\r\n{text}v y\r\n")), &[&line, "`x`"]);
}
