use glam::Vec3;
use massdraw_assets::Mesh;

use crate::support::*;

#[test]
fn meshlets_hold_every_triangle_once() {
    let mut random = fastrand::Rng::with_seed(3);
    // Repeated, mirrored and degenerate triangles among them.
    let points: Vec<_> = (0..12).map(|_| random_vector(&mut random)).collect();
    let tangle = Mesh::new(&points, &(0..3000).map(|_| random.u32(..12)).collect::<Vec<_>>());
    for original in [Mesh::default(), Mesh::cube(), shuffled_soup(&Mesh::sphere(48), 1), tangle] {
        let mut mesh = original.clone();
        let meshlets = mesh.split_into_meshlets();
        assert_eq!(triangle_set(&mesh), triangle_set(&original));
        let (mut rest, mut next) = (triangles(&mesh), 0);
        for meshlet in meshlets {
            assert!(meshlet.first_triangle == next && (1..=256).contains(&meshlet.triangles));
            next += meshlet.triangles;
            for corner in rest.by_ref().take(meshlet.triangles as usize).flatten() {
                assert!((corner - meshlet.center).abs().cmple(meshlet.half_size).all());
            }
        }
        assert_eq!(next as usize * 3, mesh.indices.len());
    }
}

#[test]
fn meshlets_are_full_and_their_cones_cull_only_back_faces() {
    let mut mesh = shuffled_soup(&Mesh::sphere(160), 4);
    let meshlets = mesh.split_into_meshlets();
    let faces: Vec<_> = triangles(&mesh).map(|[a, ..]| a).zip(area_vectors(&mesh)).collect();
    assert!(faces.len() / meshlets.len() > 200);

    let (mut random, mut culled) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..20 {
        let forward = random_vector(&mut random).normalize();
        let eye: Vec3 = forward * -(0.6 + 4.0 * random.f32());
        for m in &meshlets {
            let run = &faces[m.first_triangle as usize..][..m.triangles as usize];
            let sight = m.center - eye;
            if sight.dot(m.cone_axis) > m.cone_cutoff * sight.length() + m.half_size.length() {
                assert!(run.iter().all(|&(corner, normal)| normal.dot(corner - eye) >= 0.0));
                culled += 1;
            }
            if forward.dot(m.cone_axis) > m.cone_cutoff {
                assert!(run.iter().all(|(_, normal)| normal.dot(forward) >= 0.0));
            }
        }
    }
    assert!(culled > 20 * meshlets.len() / 3, "{culled} of 20 x {}", meshlets.len());
}

#[test]
fn triangles_whose_distance_overflows_are_not_lost() {
    let far = Mesh::quad().transformed(glam::Mat4::from_translation(glam::Vec3::Z * 3e38));
    let positions = [Mesh::quad().positions, far.positions].concat();
    let mut mesh = Mesh::new(&positions, &[0, 1, 2, 4, 5, 6]);
    assert_eq!(mesh.split_into_meshlets().iter().map(|it| it.triangles).sum::<u32>(), 2);
}
