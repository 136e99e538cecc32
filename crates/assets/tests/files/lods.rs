use std::collections::HashMap;

use glam::{DVec3, Mat4, Vec2, Vec3, Vec4, vec3};
use massdraw_assets::{Lod, Mesh, Model, Part};
use serde_json::json;

use crate::gltf_file::*;
use crate::support::*;

fn surface(parts: &[Part]) -> Vec<[DVec3; 3]> {
    parts.iter().flat_map(|part| triangles(&part.mesh)).map(|t| t.map(Vec3::as_dvec3)).collect()
}

/// By the normal equations, and else by the edges.
fn distance(point: DVec3, &[a, b, c]: &[DVec3; 3]) -> f64 {
    let (u, v, w) = (b - a, c - a, point - a);
    let determinant = u.dot(u) * v.dot(v) - u.dot(v).powi(2);
    let s = (w.dot(u) * v.dot(v) - w.dot(v) * u.dot(v)) / determinant;
    let t = (w.dot(v) * u.dot(u) - w.dot(u) * u.dot(v)) / determinant;
    let inside = (s >= 0.0 && t >= 0.0 && s + t <= 1.0).then(|| a + s * u + t * v);
    let on_edges = [(a, b), (b, c), (c, a)].map(|(from, to)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0))
    });
    on_edges.into_iter().chain(inside).map(|near| near.distance(point)).fold(f64::MAX, f64::min)
}

/// The two-way Hausdorff distance from below, by brute force from random points.
pub fn sampled_distance(first: &[Part], second: &[Part], samples: usize) -> f32 {
    let (first, second) = (surface(first), surface(second));
    let (mut random, mut greatest) = (fastrand::Rng::with_seed(1), 0.0);
    for (from, to) in [(&first, &second), (&second, &first)] {
        for _ in 0..samples {
            let [a, b, c] = from[random.usize(..from.len())];
            // Often on an edge or a corner.
            let mut share = || (random.f64() * 1.6 - 0.3).clamp(0.0, 1.0);
            let point = a.lerp(b, share()).lerp(c, share());
            if to.iter().all(|triangle| distance(point, triangle) > greatest) {
                greatest = to.iter().map(|t| distance(point, t)).fold(f64::MAX, f64::min);
            }
        }
    }
    greatest as f32
}

#[track_caller]
pub fn assert_errors_hold(model: &Model) {
    assert!(model.lods.is_sorted_by(|a, b| a.error < b.error));
    for lod in &model.lods {
        let sampled = sampled_distance(&model.parts, &lod.parts, 100);
        assert!(sampled <= lod.error, "{sampled} is above the error {}", lod.error);
    }
}

/// Generates levels, and checks all that is promised of them.
#[track_caller]
pub fn checked_chain(mut model: Model) -> Model {
    model.generate_lods();
    let mut counts = vec![triangle_count(&model.parts)];
    counts.extend(model.lods.iter().map(|lod| triangle_count(&lod.parts)));
    assert!(counts.len() <= 8 && counts.is_sorted_by(|a, b| a / 2 >= *b), "{counts:?}");
    assert!((1..=20).contains(counts.last().unwrap()), "{counts:?}");
    for part in model.lods.iter().flat_map(|lod| &lod.parts) {
        part.mesh.validate().unwrap();
        assert_eq!(part.mesh.optimised().1.vertices, part.mesh.positions.len());
        assert!(part.mesh.normals.iter().all(|normal| normal.is_normalized()));
    }
    assert_errors_hold(&model);
    model
}

fn rough(mut mesh: Mesh, height: f32, seed: u64) -> Mesh {
    let wave = random_vector(&mut fastrand::Rng::with_seed(seed)) * 30.0;
    for (position, normal) in mesh.positions.iter_mut().zip(&mesh.normals) {
        *position += normal * height * position.dot(wave).sin();
    }
    mesh
}

/// A ball with a UV chart for each triangle.
fn all_seams() -> Mesh {
    let mut ball = shuffled_soup(&Mesh::sphere(24), 1);
    ball.uvs = (0..).zip(&ball.uvs).map(|(i, uv)| uv + (i / 3) as f32).collect();
    ball
}

fn scattered(mesh: &Mesh, count: usize) -> Vec<Mesh> {
    let mut random = fastrand::Rng::with_seed(2);
    let place = |_| mesh.transformed(Mat4::from_translation(random_vector(&mut random) * 4.0));
    (0..count).map(place).collect()
}

#[test]
fn chains_go_all_the_way_down() {
    let far_and_small =
        Mat4::from_translation(Vec3::splat(10.0)) * Mat4::from_scale(Vec3::splat(0.1));
    let mut faceted = shuffled_soup(&Mesh::sphere(24), 1);
    faceted.normals = area_vectors(&faceted).iter().flat_map(|v| [v.normalize(); 3]).collect();
    for meshes in [
        vec![Mesh::sphere(8)],
        vec![rough(Mesh::sphere(40), 0.05, 1)],
        vec![rough(Mesh::plane(24), 0.02, 2)],
        vec![Mesh::sphere(20).transformed(far_and_small)],
        vec![Mesh::sphere(20).transformed(Mat4::from_scale(Vec3::splat(1e12)))],
        vec![Mesh::new(&Vec3::AXES, &[0, 1, 2].repeat(1000))],
        vec![faceted],
        vec![all_seams()],
        scattered(&Mesh::cube(), 40),
        scattered(&Mesh::quad(), 200),
    ] {
        checked_chain(model_of(meshes));
    }
}

#[test]
fn tiny_models_and_given_chains_gain_no_levels() {
    for mesh in [Mesh::default(), Mesh::quad(), Mesh::cube(), Mesh::new(&[Vec3::X], &[0; 300])] {
        let mut model = model_of([mesh]);
        model.generate_lods();
        assert!(model.lods.is_empty());
    }
    let mut model = model_of([Mesh::sphere(16)]);
    model.lods.push(Lod { error: 3.0, parts: model_of([Mesh::cube()]).parts });
    model.generate_lods();
    assert!(model.lods.len() == 1 && model.lods[0].error == 3.0);
}

#[test]
fn measured_errors_match_geometry() {
    let scaled = |mesh: Mesh, scale| mesh.transformed(Mat4::from_scale(scale));
    // Two strips with a gap: the furthest points are on no vertex or edge of the whole square.
    let strip = |x| {
        Mesh::quad().transformed(
            Mat4::from_translation(Vec3::X * x) * Mat4::from_scale(vec3(0.2, 1.0, 1.0)),
        )
    };
    for (first, second, expected) in [
        (vec![Mesh::cube()], vec![scaled(Mesh::cube(), Vec3::splat(3.0))], 3.0_f32.sqrt()),
        (vec![Mesh::sphere(64)], vec![Mesh::cube()], 0.75_f32.sqrt() - 0.5),
        (vec![Mesh::quad()], vec![strip(-0.4), strip(0.4)], 0.3),
        (vec![Mesh::plane(30)], vec![Mesh::plane(7)], 0.0),
    ] {
        let (first, second) = (model_of(first).parts, model_of(second).parts);
        for lod in [Lod::measured(&first, second.clone()), Lod::measured(&second, first.clone())] {
            assert!((expected..expected * 1.11 + 2e-4).contains(&lod.error), "{}", lod.error);
        }
    }
}

#[test]
fn measured_errors_bound_random_surfaces_closely() {
    for seed in 0..20 {
        let [full, coarse] = [(8, seed), (3, seed + 100)]
            .map(|(cells, seed)| model_of([rough(Mesh::plane(cells), 0.1, seed)]).parts);
        let sampled = sampled_distance(&full, &coarse, 1000);
        let error = Lod::measured(&full, coarse).error;
        assert!((sampled..sampled * 1.35).contains(&error), "seed {seed}: {error}, {sampled}");
    }
}

#[test]
fn a_painted_pattern_counts_as_error() {
    let plain = checked_chain(model_of([Mesh::plane(32)]));
    assert!(plain.lods.last().unwrap().error < 0.002);
    let paints: [fn(&mut Mesh, usize, f32); 3] = [
        |mesh, i, wave| mesh.colors[i] = Vec4::splat(0.5 + wave / 2.0),
        |mesh, i, wave| mesh.normals[i] = vec3(wave, 1.0, 0.0).normalize(),
        |mesh, i, wave| mesh.uvs[i].x += wave / 10.0,
    ];
    for paint in paints {
        let mut mesh = Mesh::plane(32).with_colors(&[Vec4::ONE; 33 * 33]);
        for (i, position) in mesh.positions.clone().into_iter().enumerate() {
            paint(&mut mesh, i, (position.x * 20.0).sin() * (position.z * 20.0).sin());
        }
        assert!(checked_chain(model_of([mesh])).lods.last().unwrap().error > 0.03);
    }
}

#[test]
fn borders_between_parts_stay_closed() {
    let sphere = Mesh::sphere(32);
    let (top, bottom) = sphere.indices.split_at(sphere.indices.len() / 9 * 3);
    let top = Mesh { indices: top.to_vec(), ..sphere.clone() };
    let model = checked_chain(model_of([top, Mesh::new(&sphere.positions, bottom)]));
    assert_eq!(model.lods[0].parts.len(), 2);
    for lod in &model.lods {
        let mut balance = HashMap::new();
        for part in &lod.parts {
            assert_eq!(part.mesh.normals.is_empty(), part.material == 1);
            for corners in triangles(&part.mesh) {
                let [a, b, c] = corners.map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *balance.entry((from.min(to), from.max(to))).or_insert(0) +=
                        from.cmp(&to) as i32;
                }
            }
        }
        assert!(balance.values().all(|&crossings| crossings == 0));
    }
}

#[test]
fn msft_lod_replaces_nodes_level_by_level() {
    let mut file = GltfFile::new(&TRIANGLE);
    file.json["extensionsRequired"] = json!(["MSFT_lod"]);
    file.json["materials"] = json!([{"name": "far"}]);
    let coarse = json!({"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]});
    file.json["meshes"].as_array_mut().unwrap().push(coarse);
    file.json["nodes"] = json!([
        {"children": [1, 2], "scale": [2, 2, 2]},
        {"mesh": 0, "extensions": {"MSFT_lod": {"ids": [3, 4]}}},
        {"mesh": 0, "extensions": {"MSFT_lod": {"ids": [3]}}},
        {"mesh": 0, "translation": [0, 0, 1]},
        {"mesh": 1, "translation": [0, 0, 3]},
    ]);
    let model = file.load().unwrap();
    assert_eq!((model.parts.len(), model.lods.len(), model.ignored.len()), (1, 2, 0));
    for (lod, distance) in model.lods.iter().zip([2.0, 6.0]) {
        assert_eq!(triangle_count(&lod.parts), 2);
        assert!((distance..distance * 1.11).contains(&lod.error));
    }
    assert_eq!(model.materials[model.lods[1].parts[1].material].name, "far");

    file.json["nodes"][3]["children"] = json!([2]);
    assert_error(file.load(), &["model.gltf", "nodes in levels of detail"]);
    file.json["nodes"][2]["extensions"]["MSFT_lod"]["ids"] = json!([9]);
    assert_error(file.load(), &["model.gltf", "node 2: MSFT_lod names 9"]);
}

#[test]
fn levels_do_not_depend_on_the_number_of_threads() {
    let errors = |threads| {
        let mut model = model_of([rough(Mesh::sphere(140), 0.02, 3)]);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| model.generate_lods());
        assert_errors_hold(&model);
        model.lods.iter().map(|lod| lod.error).collect::<Vec<_>>()
    };
    assert_eq!(errors(1), errors(5));
}

#[test]
fn a_huge_fan_is_kept_as_it_is() {
    let count = 2 * massdraw_assets::limits::CROWDING as u32;
    let rim = (0..count).map(|i| glam::Vec2::from_angle(i as f32 * 1e-4).extend(0.0));
    let positions: Vec<_> = [Vec3::Z].into_iter().chain(rim).collect();
    let indices: Vec<_> = (1..count).flat_map(|i| [0, i, i + 1]).collect();
    let mut model = model_of([Mesh::new(&positions, &indices)]);
    model.optimise();
    model.generate_lods();
    let mesh = &mut model.parts[0].mesh;
    let meshlets = mesh.split_into_meshlets();
    assert_eq!(meshlets.iter().map(|it| it.triangles).sum::<u32>(), count - 1);
    assert!(
        model.lods.is_empty() && triangles(mesh).eq(triangles(&Mesh::new(&positions, &indices)))
    );
}

#[test]
fn no_triangle_sweeps_across_a_palette_or_is_lit_from_elsewhere() {
    let mut beads = Mesh::default();
    for (bead, cell) in scattered(&Mesh::sphere(6), 30).into_iter().zip(0..) {
        beads.indices.extend(bead.indices.iter().map(|it| it + beads.positions.len() as u32));
        beads.uvs.extend(bead.uvs.iter().map(|_| Vec2::splat(cell as f32 / 30.0)));
        beads.positions.extend(bead.positions);
        beads.normals.extend(bead.normals);
    }
    for Part { mesh, .. } in checked_chain(model_of([beads])).lods.iter().flat_map(|it| &it.parts) {
        for (corners, face) in mesh.indices.chunks(3).zip(area_vectors(mesh)) {
            for corner in corners.iter().map(|&it| it as usize) {
                assert_eq!(mesh.uvs[corner], mesh.uvs[corners[0] as usize]);
                assert!(mesh.normals[corner].dot(face) >= 0.49 * face.length());
            }
        }
    }
}

#[test]
fn a_leafs_own_normals_stay() {
    let mut leaves = scattered(&Mesh::quad(), 200);
    leaves.iter_mut().for_each(|leaf| leaf.normals.fill(Vec3::Y));
    for part in checked_chain(model_of(leaves)).lods.iter().flat_map(|lod| &lod.parts) {
        assert!(part.mesh.normals.iter().all(|&normal| normal == Vec3::Y));
    }
}

#[test]
fn a_hollow_balls_lining_stays_inside_at_any_scale() {
    for scale in [1.0, 1e12] {
        let [shell, mut lining] = [scale, 0.9 * scale]
            .map(|scale| all_seams().transformed(Mat4::from_scale(Vec3::splat(scale))));
        lining.indices.reverse();
        lining.normals.iter_mut().for_each(|normal| *normal = -*normal);
        for lod in checked_chain(model_of([shell, lining])).lods {
            let mut outside = [0.0; 2];
            for Part { mesh, material } in &lod.parts {
                for [a, b, c] in triangles(mesh).map(|it| it.map(|corner| corner / scale)) {
                    outside[*material] += a.dot(b.cross(c)).max(0.0);
                }
            }
            assert!(outside[1] <= 0.2 * outside[0], "{outside:?} at a scale of {scale}");
        }
    }
}
