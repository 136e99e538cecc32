//! A model's parts as one mesh, so that simplifying opens no gap between them.

use crate::{Mesh, Part};

/// The triangles of all parts. An attribute that only some parts have is padded.
pub(super) struct Whole {
    pub(super) mesh: Mesh,
    /// For each vertex, the index of the part that it came from.
    pub(super) owners: Vec<u32>,
}

impl Whole {
    pub(super) fn join(parts: &[Part]) -> Self {
        let mut whole = Self { mesh: Mesh::default(), owners: Vec::new() };
        for (owner, part) in (0..).zip(parts) {
            whole.mesh.append_padded(part.mesh.welded().0);
            whole.owners.resize(whole.mesh.positions.len(), owner);
        }
        // Copies of a triangle add nothing to a shape, and take quadratic time to simplify.
        let vertices: Vec<u32> = (0..whole.owners.len() as u32).collect();
        whole.mesh.indices = meshopt::filter_index_buffer(&whole.mesh.indices, &vertices);
        whole
    }

    /// Gives each of these triangles to the part that owns most of its corners. `like` are the parts
    /// that were joined; those that get no triangle are left out.
    pub(super) fn split(&self, indices: &[u32], like: &[Part]) -> Vec<Part> {
        // For each part, the vertices that place its corners, and those that shade them.
        let mut corners = vec![(Vec::new(), Vec::new()); like.len()];
        let owner = |vertex: u32| self.owners[vertex as usize];
        for &[a, b, c] in indices.as_chunks().0 {
            let own = if owner(b) == owner(c) { b } else { a };
            let (places, looks) = &mut corners[owner(own) as usize];
            places.extend([a, b, c]);
            // Another part's UVs and colours mean nothing in this one.
            looks.extend([a, b, c].map(|v| if owner(v) == owner(own) { v } else { own }));
        }
        let parts = corners.into_iter().zip(like).map(|((places, looks), part)| {
            let Mesh { positions, joints, weights, .. } = self.mesh.vertices(&places);
            let indices = (0..places.len() as u32).collect();
            let mut mesh =
                Mesh { positions, joints, weights, indices, ..self.mesh.vertices(&looks) };
            mesh.keep_attributes_of(&part.mesh);
            Part { mesh: mesh.optimised().0, material: part.material }
        });
        parts.filter(|part| !part.mesh.indices.is_empty()).collect()
    }
}
