use glam::{Vec2, Vec3, Vec4};
use massdraw_assets::{AlphaMode, Lod, Mesh};

use crate::support::*;

/// Vertices shaded for each triangle, with a queue of 16.
fn cache_misses(mesh: &Mesh) -> f32 {
    let mut shaded = Vec::new();
    for index in &mesh.indices {
        if !shaded[shaded.len().saturating_sub(16)..].contains(index) {
            shaded.push(*index);
        }
    }
    3.0 * shaded.len() as f32 / mesh.indices.len() as f32
}

#[test]
fn a_soup_is_welded_and_ordered_but_not_changed() {
    let soup = shuffled_soup(&Mesh::plane(20), 1);
    let (mesh, report) = soup.optimised();
    assert_eq!(triangle_set(&mesh), triangle_set(&soup));
    assert_eq!((report.vertices_before, report.vertices, mesh.positions.len()), (2400, 441, 441));
    assert!(cache_misses(&mesh) < 0.8);
    let mut unseen = 0;
    for &index in &mesh.indices {
        assert!(index <= unseen, "vertices are in the order of first use");
        unseen = unseen.max(index + 1);
    }
}

#[test]
fn every_attribute_keeps_vertices_apart() {
    let changes: [fn(&mut Mesh); 6] = [
        |mesh| mesh.normals[3] = Vec3::X,
        |mesh| mesh.uvs[3] = Vec2::NEG_ONE,
        |mesh| mesh.lightmap_uvs[3] = Vec2::ONE,
        |mesh| mesh.colors[3] = Vec4::X,
        |mesh| mesh.joints[3] = [1; 4],
        |mesh| mesh.weights[3] = Vec4::Y,
    ];
    for change in changes {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ZERO, Vec3::Y, Vec3::Z];
        let mut mesh = Mesh {
            normals: vec![Vec3::Z; 6],
            uvs: vec![Vec2::ZERO; 6],
            lightmap_uvs: vec![Vec2::ZERO; 6],
            colors: vec![Vec4::ONE; 6],
            joints: vec![[0; 4]; 6],
            weights: vec![Vec4::X; 6],
            ..Mesh::new(&corners, &[0, 1, 2, 3, 4, 5])
        };
        change(&mut mesh);
        let (optimised, report) = mesh.optimised();
        assert_eq!((report.positions, report.vertices), (4, 5));
        assert_eq!(triangle_set(&optimised), triangle_set(&mesh));
    }
}

#[test]
fn the_report_explains_added_vertices() {
    // A rolled-up plane has one UV seam, and no hard edge.
    let mut tube = Mesh { normals: Vec::new(), ..Mesh::plane(4) };
    for (position, uv) in tube.positions.iter_mut().zip(&tube.uvs) {
        *position = Vec2::from_angle(uv.x.fract() * std::f32::consts::TAU).extend(uv.y);
    }
    assert_eq!(
        model_of([Mesh::cube(), tube]).optimise().to_string(),
        "44 triangles (from 44), 49 vertices (from 49): 28 positions, 16 added by hard edges, 5 by UV seams"
    );
}

#[test]
fn what_draws_nothing_is_dropped() {
    let positions = [Vec3::Z, Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X];
    let (mesh, report) = Mesh::new(&positions, &[1, 1, 2, 1, 2, 3, 2, 4, 3]).optimised();
    assert_eq!(mesh, Mesh::new(&positions[1..4], &[0, 1, 2]));
    assert_eq!((report.triangles_before, report.triangles), (3, 1));
    assert_eq!(Mesh::new(&positions, &[0, 0, 0]).optimised().0, Mesh::default());
}

#[test]
fn blended_triangles_keep_their_order() {
    let soup = shuffled_soup(&Mesh::plane(8), 2);
    let mut model = model_of([soup.clone()]);
    model.materials[0].alpha = AlphaMode::Blend;
    model.lods.push(Lod { error: 1.0, parts: model.parts.clone() });
    assert_eq!(model.optimise().vertices, 81);
    for part in [&model.parts[0], &model.lods[0].parts[0]] {
        assert!(part.mesh.positions.len() == 81 && triangles(&part.mesh).eq(triangles(&soup)));
    }
}

#[test]
fn an_invalid_mesh_is_left_alone() {
    let mut mesh = Mesh::sphere(16);
    mesh.indices[7] = u32::MAX;
    let mut model = model_of([mesh.clone()]);
    model.optimise();
    model.generate_lods();
    assert!(model.parts[0].mesh.split_into_meshlets().is_empty() && model.lods.is_empty());
    assert_eq!(model.parts[0].mesh, mesh);
    assert_eq!(Lod::measured(&model.parts, model.parts.clone()).error, f32::INFINITY);
}
