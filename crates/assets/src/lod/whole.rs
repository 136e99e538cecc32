//! A model's parts as one mesh, so that simplifying opens no gap between them.

use glam::Vec3;

use crate::mesh::face_normal;
use crate::{Mesh, Part};

/// The cosine of the angle up to which a normal counts as that of its triangle.
const AGREEMENT: f32 = 0.5;

/// The triangles of all parts. An attribute that only some parts have is padded.
pub(super) struct Whole {
    pub(super) mesh: Mesh,
    /// For each vertex, the index of the part that it came from.
    pub(super) owners: Vec<u32>,
    /// For each vertex, whether its normal agrees with all its triangles. A leaf's often does not.
    agrees: Vec<bool>,
}

impl Whole {
    pub(super) fn join(parts: &[Part]) -> Self {
        let mut whole = Self { mesh: Mesh::default(), owners: Vec::new(), agrees: Vec::new() };
        for (owner, part) in (0..).zip(parts) {
            whole.mesh.append_padded(part.mesh.welded().0);
            whole.owners.resize(whole.mesh.positions.len(), owner);
        }
        // Copies of a triangle add nothing to a shape, and take quadratic time to simplify.
        let vertices: Vec<u32> = (0..whole.owners.len() as u32).collect();
        whole.mesh.indices = meshopt::filter_index_buffer(&whole.mesh.indices, &vertices);
        let Self { mesh, agrees, .. } = &mut whole;
        *agrees = vec![true; mesh.normals.len()];
        for (corners, vertices) in mesh.triangles().zip(mesh.indices.chunks_exact(3)) {
            let face = face_normal(corners);
            for &vertex in vertices.iter().filter(|_| !mesh.normals.is_empty()) {
                agrees[vertex as usize] &= !disagree(mesh.normals[vertex as usize], face);
            }
        }
        whole
    }

    /// Makes parts of triangles whose corners are placed by the vertices `places`, and shaded by
    /// `looks`. `like` are the parts that were joined; those that get no triangle are left out.
    pub(super) fn split(&self, places: &[u32], looks: &[u32], like: &[Part]) -> Vec<Part> {
        let mut corners = vec![(Vec::new(), Vec::new()); like.len()];
        for (places, looks) in places.chunks_exact(3).zip(looks.chunks_exact(3)) {
            let own = &mut corners[self.owners[looks[0] as usize] as usize];
            own.0.extend(places);
            own.1.extend(looks);
        }
        let parts = corners.into_iter().zip(like).map(|((places, looks), part)| {
            let Mesh { positions, joints, weights, .. } = self.mesh.vertices(&places);
            let indices = (0..places.len() as u32).collect();
            let mut mesh =
                Mesh { positions, joints, weights, indices, ..self.mesh.vertices(&looks) };
            mesh.keep_attributes_of(&part.mesh);
            self.turn_normals(&mut mesh, &looks);
            Part { mesh: mesh.optimised().0, material: part.material }
        });
        parts.filter(|part| !part.mesh.indices.is_empty()).collect()
    }

    /// A normal that has come to a triangle which faces elsewhere would light it wrongly. `mesh` has
    /// a vertex for each corner, shaded by that of `looks`.
    fn turn_normals(&self, mesh: &mut Mesh, looks: &[u32]) {
        let faces = mesh.positions.as_chunks().0.iter().flat_map(|&it| [face_normal(it); 3]);
        for ((normal, face), &look) in mesh.normals.iter_mut().zip(faces).zip(looks) {
            if self.agrees[look as usize] && disagree(*normal, face) {
                *normal = face;
            }
        }
    }
}

/// False if either is zero.
fn disagree(normal: Vec3, face: Vec3) -> bool {
    normal.dot(face) < AGREEMENT * normal.length() * face.length()
}
