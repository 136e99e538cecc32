use std::fmt::Debug;
use std::path::PathBuf;

use glam::Vec3;
use massdraw_assets::{Error, Image, Mesh, Model, Part};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];

/// A temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// A 4x2 image of one colour.
    pub fn write_png(&self, name: &str, texel: [u8; 4]) -> PathBuf {
        Image::from_fn([4, 2], |_, _| texel).save_png(self.path(name)).unwrap();
        self.path(name)
    }
}

pub fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    mesh.indices.as_chunks().0.iter().map(|t| t.map(|index| mesh.positions[index as usize]))
}

pub fn triangle_count(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.mesh.indices.len() / 3).sum()
}

/// A part and a default material for each mesh.
pub fn model_of(meshes: impl IntoIterator<Item = Mesh>) -> Model {
    let parts: Vec<_> = (0..).zip(meshes).map(|(material, mesh)| Part { mesh, material }).collect();
    Model { materials: vec![Default::default(); parts.len()], parts, ..Model::default() }
}

/// The same triangles in random order, each with vertices of its own.
pub fn shuffled_soup(mesh: &Mesh, seed: u64) -> Mesh {
    let mut order = mesh.indices.as_chunks::<3>().0.to_vec();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let corners = || order.as_flattened().iter().map(|&index| index as usize);
    Mesh {
        positions: corners().map(|i| mesh.positions[i]).collect(),
        normals: corners().map(|i| mesh.normals[i]).collect(),
        uvs: corners().map(|i| mesh.uvs[i]).collect(),
        indices: (0..mesh.indices.len() as u32).collect(),
        ..Mesh::default()
    }
}

/// Each triangle with all of its attributes, whatever their order and its first corner.
pub fn triangle_set(mesh: &Mesh) -> Vec<[String; 3]> {
    let vertex = |index: u32| {
        let i = index as usize;
        let look = (mesh.normals.get(i), mesh.uvs.get(i), mesh.colors.get(i));
        let rest = (mesh.lightmap_uvs.get(i), mesh.joints.get(i), mesh.weights.get(i));
        format!("{:?}", (mesh.positions[i] + 0.0, look, rest))
    };
    let turns = |&[a, b, c]: &[u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].map(|t| t.map(vertex));
    let triangles = mesh.indices.as_chunks().0.iter();
    let mut set: Vec<_> = triangles.flat_map(|t| turns(t).into_iter().min()).collect();
    set.sort();
    set
}

pub fn random_vector(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

/// Each triangle's normal times its area.
pub fn area_vectors(mesh: &Mesh) -> Vec<Vec3> {
    triangles(mesh).map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

pub fn area(mesh: &Mesh) -> f32 {
    area_vectors(mesh).iter().map(|vector| vector.length()).sum()
}

/// Of a closed mesh; negative if it is inside out.
pub fn volume(mesh: &Mesh) -> f32 {
    triangles(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() <= 1e-4 * expected.abs().max(1.0), "{actual} != {expected}");
}

/// Every vertex normal is that of its triangle.
#[track_caller]
pub fn assert_flat_normals(mesh: &Mesh) {
    for (triangle, face) in mesh.indices.chunks(3).zip(area_vectors(mesh)) {
        for &index in triangle {
            assert_near(mesh.normals[index as usize].dot(face.normalize()), 1.0);
        }
    }
}

#[track_caller]
pub fn assert_error<T: Debug>(result: Result<T, Error>, words: &[&str]) -> Error {
    let error = result.expect_err(&format!("no error with {words:?}"));
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "`{message}` lacks one of {words:?}");
    error
}
