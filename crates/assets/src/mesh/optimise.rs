//! Welding, and ordering for the GPU.

use std::fmt;
use std::ops::AddAssign;

use meshopt::{VertexDataAdapter, VertexStream};

use super::Mesh;
use crate::limits;

/// How much worse the vertex cache may do for the sake of less overdraw.
const CACHE_ALLOWANCE: f32 = 1.05;

/// What optimisation did, and why a mesh has more vertices than positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MeshReport {
    /// Triangles as given.
    pub triangles_before: usize,
    /// Triangles that are left.
    pub triangles: usize,
    /// Vertices as given.
    pub vertices_before: usize,
    /// Vertices that are left: `positions` and the three kinds of added ones.
    pub vertices: usize,
    /// Distinct positions.
    pub positions: usize,
    /// Vertices that share a position but not a normal.
    pub added_by_hard_edges: usize,
    /// Vertices that share a position and a normal, but not UVs or lightmap UVs.
    pub added_by_uv_seams: usize,
    /// Vertices that differ only in colour or skin.
    pub added_by_other_attributes: usize,
}

impl AddAssign for MeshReport {
    fn add_assign(&mut self, other: Self) {
        self.triangles_before += other.triangles_before;
        self.triangles += other.triangles;
        self.vertices_before += other.vertices_before;
        self.vertices += other.vertices;
        self.positions += other.positions;
        self.added_by_hard_edges += other.added_by_hard_edges;
        self.added_by_uv_seams += other.added_by_uv_seams;
        self.added_by_other_attributes += other.added_by_other_attributes;
    }
}

impl fmt::Display for MeshReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} triangles (from {}), ", self.triangles, self.triangles_before)?;
        write!(f, "{} vertices (from {}): ", self.vertices, self.vertices_before)?;
        write!(
            f,
            "{} positions, {} added by hard edges",
            self.positions, self.added_by_hard_edges
        )?;
        write!(f, ", {} by UV seams", self.added_by_uv_seams)?;
        if self.added_by_other_attributes > 0 {
            write!(f, ", {} by colours or skin", self.added_by_other_attributes)?;
        }
        Ok(())
    }
}

impl Mesh {
    /// The same surface, cheaper to draw. Equal vertices are welded; unused ones go, as do triangles
    /// with two corners in one place; the rest are ordered for the vertex cache, overdraw and fetch.
    ///
    /// A mesh that fails [`Self::validate`] is returned as it is, with an empty report.
    #[must_use]
    pub fn optimised(&self) -> (Mesh, MeshReport) {
        let (mut mesh, report) = self.welded();
        if report.triangles > 0 && !mesh.is_crowded(&Vec::from_iter(0..report.vertices as u32)) {
            let mut indices = meshopt::optimize_vertex_cache(&mesh.indices, mesh.positions.len());
            meshopt::optimize_overdraw_in_place(&mut indices, &mesh.adapter(), CACHE_ALLOWANCE);
            mesh = mesh.subset(&indices);
        }
        (mesh, report)
    }

    /// [`Self::optimised`], but with the triangles in their order.
    pub(crate) fn welded(&self) -> (Mesh, MeshReport) {
        if self.validate().is_err() {
            return (self.clone(), MeshReport::default());
        }
        let mut report = MeshReport {
            triangles_before: self.triangle_count(),
            vertices_before: self.positions.len(),
            ..MeshReport::default()
        };
        let triangles = self.indices.as_chunks().0.iter().filter(|&&t| !self.is_degenerate(t));
        let mut indices: Vec<u32> = triangles.flatten().copied().collect();
        if indices.is_empty() {
            return (Mesh::default(), report);
        }

        let mut classes = Classes::by_position(self, &indices);
        report.positions = classes.count;
        report.added_by_hard_edges = classes.split(&self.normals);
        report.added_by_uv_seams = classes.split(&self.uvs) + classes.split(&self.lightmap_uvs);
        report.added_by_other_attributes = classes.split(&self.colors)
            + classes.split(&self.joints)
            + classes.split(&self.weights);
        report.vertices = classes.count;
        report.triangles = indices.len() / 3;

        let Classes { of_vertex, count, .. } = classes;
        let mut members = vec![0; count];
        for index in &mut indices {
            let class = of_vertex[*index as usize];
            members[class as usize] = *index;
            *index = class;
        }
        (Mesh { indices, ..self.vertices(&members) }, report)
    }

    /// The positions, as `meshopt` takes them. It checks no index, so validate first.
    pub(crate) fn adapter(&self) -> VertexDataAdapter<'_> {
        VertexDataAdapter::new(meshopt::typed_to_bytes(&self.positions), 3 * size_of::<f32>(), 0)
            .expect("positions are whole vectors")
    }

    /// For each vertex, the first with its position. Unlike a comparison of bytes, it takes -0 for 0.
    pub(crate) fn places(&self) -> Vec<u32> {
        meshopt::generate_position_remap(&self.adapter())
    }

    /// Whether a valid mesh, whose vertices are in these `places`, is past [`limits::CROWDING`].
    pub(crate) fn is_crowded(&self, places: &[u32]) -> bool {
        /// A place with up to this many triangles costs little more than the rest of their work.
        const FREE: usize = 512;
        let mut counts = vec![0_u32; places.len()];
        self.indices.iter().for_each(|&index| counts[places[index as usize] as usize] += 1);
        let crowds = counts.iter().map(|&count| count as usize).filter(|&count| count > FREE);
        crowds.map(|count| count * count).sum::<usize>() > limits::CROWDING.pow(2)
    }

    /// Corners in one place can still part, if different joints move them, or if a vertex function
    /// tells them apart.
    fn is_degenerate(&self, [a, b, c]: [u32; 3]) -> bool {
        let place = |index: u32| {
            let index = index as usize;
            let looks = (self.normals.get(index), self.uvs.get(index), self.colors.get(index));
            (self.positions[index], self.joints.get(index), self.weights.get(index), looks)
        };
        place(a) == place(b) || place(b) == place(c) || place(c) == place(a)
    }
}

/// Groups the vertices in use that are equal in every attribute seen so far.
struct Classes<'a> {
    indices: &'a [u32],
    of_vertex: Vec<u32>,
    count: usize,
}

impl<'a> Classes<'a> {
    fn by_position(mesh: &Mesh, indices: &'a [u32]) -> Self {
        let (count, of_vertex) = meshopt::generate_vertex_remap(&mesh.places(), Some(indices));
        Self { indices, of_vertex, count }
    }

    /// Returns how many classes `attribute` adds. It is empty, or has a value for each vertex.
    fn split<T>(&mut self, attribute: &[T]) -> usize {
        let before = self.count;
        if !attribute.is_empty() {
            let streams =
                [VertexStream::new(self.of_vertex.as_ptr()), VertexStream::new(attribute.as_ptr())];
            (self.count, self.of_vertex) =
                meshopt::generate_vertex_remap_multi(attribute.len(), &streams, Some(self.indices));
        }
        self.count - before
    }
}
