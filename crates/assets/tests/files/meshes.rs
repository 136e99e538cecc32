use std::collections::HashSet;
use std::f32::consts::PI;

use glam::{Mat4, Vec2, Vec3, vec3};
use massdraw_assets::Mesh;

use crate::support::*;

#[test]
fn the_cube_faces_outward() {
    let cube = Mesh::cube();
    cube.validate().unwrap();
    assert_near(volume(&cube), 1.0);
    assert_near(area(&cube), 6.0);
    assert_flat_normals(&cube);
}

#[test]
fn squares_have_their_uv_origin_at_the_top_left() {
    for (mesh, normal, down) in
        [(Mesh::quad(), Vec3::Z, Vec3::NEG_Y), (Mesh::plane(4), Vec3::Y, Vec3::Z)]
    {
        assert_eq!(area_vectors(&mesh).iter().sum::<Vec3>(), normal);
        assert_flat_normals(&mesh);
        for (position, uv) in mesh.positions.iter().zip(&mesh.uvs) {
            assert_eq!(*uv, Vec2::new(position.x, position.dot(down)) + 0.5);
        }
    }
    assert_eq!(Mesh::plane(4).indices.len(), 4 * 4 * 6);
}

#[test]
fn spheres_are_closed_and_round() {
    for segments in [0, 3, 7, 64] {
        let sphere = Mesh::sphere(segments);
        sphere.validate().unwrap();
        // Adding zero turns -0 into 0.
        let key = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
        let edges: HashSet<_> = triangles(&sphere)
            .map(|t| t.map(key))
            .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
            .collect();
        assert_eq!(edges.len(), sphere.indices.len());
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "a crack at {segments}");
        for (position, normal) in sphere.positions.iter().zip(&sphere.normals) {
            assert_near(position.length(), 0.5);
            assert_eq!(*normal, *position * 2.0);
        }
    }
    assert!((volume(&Mesh::sphere(64)) / (PI / 6.0) - 1.0).abs() < 0.01);
}

#[test]
fn transforms_keep_fronts_and_normals_outside() {
    for scale in [vec3(1.0, 4.0, 1.0), vec3(-1.0, 2.0, 3.0), vec3(-1.0, -2.0, 1.0), Vec3::NEG_ONE] {
        // Scaling after a turn shears, which a normal does not simply follow.
        let cube = Mesh::cube().transformed(Mat4::from_scale(scale) * Mat4::from_rotation_z(0.5));
        assert_near(volume(&cube), scale.element_product().abs());
        assert_flat_normals(&cube);
    }
    assert_flat_normals(&Mesh::quad().transformed(Mat4::from_scale(vec3(2.0, 1.0, 0.0))));
}

#[test]
fn validation_names_the_fault() {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z];
    assert_error(Mesh::new(&corners, &[0, 1, 3]).validate(), &["index 3", "3 positions"]);
    assert_error(Mesh::new(&corners, &[0, 1]).validate(), &["2 indices"]);
    assert_error(Mesh::new(&corners, &[]).with_uvs(&[Vec2::X]).validate(), &["1 UVs"]);
    assert_error(Mesh::new(&[Vec3::X, Vec3::NAN], &[]).validate(), &["position 1", "NaN"]);
    assert!(Mesh::default().validate().is_ok());
}
