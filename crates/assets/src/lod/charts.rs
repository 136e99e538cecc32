//! Keeps each simplified triangle within one chart: a stretch of one part over which UVs are unbroken.
//!
//! Between corners in different charts lie texels of neither, which in a palette are other colours.

use std::cell::LazyCell;
use std::collections::HashMap;

use glam::Vec3A;

use super::nearest::Surface;
use super::whole::Whole;
use crate::{Mesh, bounds};

/// Where a triangle is compared with the surface that it stands for, as the weights of its corners.
const SAMPLES: [[f32; 3]; 4] = [[2.0, 2.0, 2.0], [4.0, 1.0, 1.0], [1.0, 4.0, 1.0], [1.0, 1.0, 4.0]];
/// How far outside a triangle those places are, for its size, so that they find what shows and not
/// what lies beneath.
const LIFT: f32 = 0.2;

/// For each vertex, the number of its chart.
pub(super) struct Charts(Vec<u32>);

impl Charts {
    /// `places` gives for each vertex the first with its position.
    pub(super) fn new(Whole { mesh, owners, .. }: &Whole, places: &[u32]) -> Self {
        if mesh.uvs.is_empty() && mesh.lightmap_uvs.is_empty() {
            return Self(owners.clone());
        }
        let key = |vertex: usize| {
            let uvs = [&mesh.uvs, &mesh.lightmap_uvs].map(|it| it.get(vertex).copied());
            let [[u, v], [s, t]] =
                uvs.map(|it| it.unwrap_or_default().to_array().map(f32::to_bits));
            [places[vertex], owners[vertex], u, v, s, t]
        };
        // Vertices that differ only in a normal or the like are one.
        let keys = Vec::from_iter((0..owners.len()).map(key));
        let (count, classes) = meshopt::generate_vertex_remap(&keys, None);
        let mut parents = Vec::from_iter(0..count as u32);
        for triangle in mesh.indices.as_chunks::<3>().0 {
            let roots = triangle.map(|vertex| root(&mut parents, classes[vertex as usize]));
            let least = roots[0].min(roots[1]).min(roots[2]);
            roots.into_iter().for_each(|it| parents[it as usize] = least);
        }
        Self(classes.into_iter().map(|class| root(&mut parents, class)).collect())
    }

    /// For each of `indices`, the vertex that shades that corner. A triangle that spans charts gets
    /// the one that most of it lies on.
    pub(super) fn looks(&self, whole: &Whole, indices: &[u32]) -> Vec<u32> {
        let chart = |vertex: u32| self.0[vertex as usize];
        let original = LazyCell::new(|| Original::new(&whole.mesh));
        let looks = indices.as_chunks::<3>().0.iter().flat_map(|&corners| {
            let [a, b, c] = corners;
            if chart(a) == chart(b) && chart(b) == chart(c) {
                return corners;
            }
            let under = original.under(corners);
            let votes = |one: &[u32; 3]| {
                under.iter().flatten().filter(|it| chart(it[0]) == chart(one[0])).count()
            };
            let by_corners = if chart(b) == chart(c) { [b, c, c] } else { [a; 3] };
            // The last wins a tie, which is then the middle.
            let donor = under.into_iter().flatten().rev().max_by_key(votes).unwrap_or(by_corners);
            corners.map(|corner| {
                let distance = |it| original.position(it).distance(original.position(corner));
                let nearest =
                    donor.into_iter().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
                nearest.filter(|&it| chart(it) != chart(corner)).unwrap_or(corner)
            })
        });
        looks.collect()
    }
}

fn root(parents: &mut [u32], mut member: u32) -> u32 {
    while parents[member as usize] != member {
        let grandparent = parents[parents[member as usize] as usize];
        (parents[member as usize], member) = (grandparent, grandparent);
    }
    member
}

/// The triangles before simplification.
struct Original {
    /// Scaled into a unit box, where products cannot overflow.
    positions: Vec<Vec3A>,
    surface: Surface,
    /// A surface reorders its triangles, so their vertices are found by the bits of their corners.
    vertices: HashMap<[[u32; 3]; 3], [u32; 3]>,
}

impl Original {
    fn new(mesh: &Mesh) -> Self {
        let (low, high) = bounds(mesh.positions.iter().copied()).unwrap_or_default();
        let size = (high - low).max_element().max(f32::MIN_POSITIVE);
        let positions = Vec::from_iter(mesh.positions.iter().map(|it| ((it - low) / size).into()));
        let triangles: &[[u32; 3]] = mesh.indices.as_chunks().0;
        let corners =
            Vec::from_iter(triangles.iter().map(|it| it.map(|it| positions[it as usize])));
        let vertices = corners.iter().map(bits).zip(triangles.iter().copied()).collect();
        Self { positions, surface: Surface::new(corners), vertices }
    }

    fn position(&self, vertex: u32) -> Vec3A {
        self.positions[vertex as usize]
    }

    /// What lies at each of the [`SAMPLES`] of a new triangle, unless it faces the other way, as the
    /// inside of a cup does.
    fn under(&self, corners: [u32; 3]) -> [Option<[u32; 3]>; SAMPLES.len()] {
        let normal = |[a, b, c]: [Vec3A; 3]| (b - a).cross(c - a);
        let [a, b, c] = corners.map(|it| self.position(it));
        let outward = normal([a, b, c]);
        let lift = LIFT * outward.length().sqrt() * outward.normalize_or_zero();
        SAMPLES.map(|[u, v, w]| {
            let found = self.surface.near((u * a + v * b + w * c) / 6.0 + lift);
            (normal(*found).dot(outward) > 0.0).then(|| self.vertices[&bits(found)])
        })
    }
}

fn bits(corners: &[Vec3A; 3]) -> [[u32; 3]; 3] {
    corners.map(|corner| corner.to_array().map(f32::to_bits))
}
