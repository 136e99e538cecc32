use std::collections::HashSet;

use glam::{Mat4, UVec2, Vec2, Vec3, vec3};
use massdraw_assets::Mesh;
use serde_json::json;

use crate::gltf_file::*;
use crate::support::*;

/// The texels whose centres lie within each triangle.
fn covered_texels(mesh: &Mesh, size: [u32; 2]) -> Vec<Vec<UVec2>> {
    let covered = |triangle: &[u32; 3]| {
        let [a, b, c] =
            triangle.map(|i| mesh.lightmap_uvs[i as usize] * UVec2::from(size).as_vec2());
        let (least, greatest) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).as_uvec2());
        let texels = (least.y..=greatest.y)
            .flat_map(|y| (least.x..=greatest.x).map(move |x| UVec2::new(x, y)));
        let is_inside = |texel: &UVec2| {
            // Off the exact centre, which the diagonals of squares pass through.
            let point = texel.as_vec2() + Vec2::new(0.51, 0.47);
            [(a, b), (b, c), (c, a)]
                .iter()
                .all(|&(from, to)| (to - from).perp_dot(point - from) > 0.0)
        };
        texels.filter(is_inside).collect()
    };
    mesh.indices.as_chunks().0.iter().map(covered).collect()
}

#[test]
fn charts_have_the_density_and_never_overlap() {
    let stretched = Mesh::cube().transformed(Mat4::from_scale(vec3(3.0, 1.0, 0.5)));
    for original in [Mesh::quad(), stretched, Mesh::sphere(24), shuffled_soup(&Mesh::sphere(12), 1)]
    {
        let (mesh, size) = original.unwrapped(40.0, 2).unwrap();
        assert!(triangles(&mesh).eq(triangles(&original)));
        assert_eq!(
            triangle_set(&Mesh { lightmap_uvs: Vec::new(), ..mesh.clone() }),
            triangle_set(&original)
        );
        assert!(
            mesh.lightmap_uvs.iter().all(|uv| uv.min_element() > 0.0 && uv.max_element() < 1.0)
        );
        let texels = covered_texels(&mesh, size).concat();
        assert_eq!(texels.iter().collect::<HashSet<_>>().len(), texels.len());
        assert!((texels.len() as f32 / (area(&mesh) * 1600.0) - 1.0).abs() < 0.05);
    }
}

#[test]
fn padding_parts_the_faces_of_a_cube() {
    let (cube, size) = Mesh::cube().unwrapped(8.0, 3).unwrap();
    let faces: Vec<_> = covered_texels(&cube, size).chunks(2).map(<[_]>::concat).collect();
    for (index, face) in faces.iter().enumerate() {
        assert_eq!(face.len(), 64);
        for other in faces[..index].concat() {
            assert!(face.iter().all(|texel| texel.chebyshev_distance(other) > 6));
        }
    }
}

#[test]
fn what_cannot_be_unwrapped_is_refused() {
    assert_error(Mesh::cube().unwrapped(f32::NAN, 2), &["NaN texels per unit"]);
    assert_error(Mesh::cube().unwrapped(1e6, 2), &["lightmap's edge", "16384"]);
    assert_error(Mesh::cube().unwrapped(1.0, 1000), &["1000 texels of padding"]);
    assert_error(Mesh::default().unwrapped(1.0, 2), &["without area"]);
    assert_error(Mesh::new(&[Vec3::X], &[0, 0, 1]).unwrapped(1.0, 2), &["index 1"]);
    let ribbon = |length| Mesh::quad().transformed(Mat4::from_scale(vec3(length, 1.0, 1.0)));
    assert_error(ribbon(2e4).unwrapped(1.0, 2), &["lightmap's edge"]);
    assert_error(ribbon(1e12).unwrapped(1e-3, 2), &["without area"]);
}

#[test]
fn the_second_uv_set_is_the_lightmaps_unless_a_map_reads_it() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.folder.write_png("red.png", RED);
    file.texture(json!({"uri": "red.png"}));
    file.attribute("TEXCOORD_1", "VEC2", F32, &[[0.5_f32; 2]; 3]);
    assert_eq!(file.mesh().lightmap_uvs, [Vec2::splat(0.5); 3]);
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 1.into();
    assert!(file.mesh().lightmap_uvs.is_empty());
}
