//! Runs of triangles that are culled together.

use glam::Vec3;
use rayon::prelude::*;

use super::{Mesh, bounds};

const MOST_TRIANGLES: usize = 256;
/// The most that `meshopt` allows.
const MOST_POSITIONS: usize = 256;
/// Trades a little compactness for narrower cones.
const CONE_WEIGHT: f32 = 0.25;

/// A compact run of a mesh's triangles.
///
/// Every one of them shows its back to an eye at `eye`, in the mesh's space, if
///
/// ```text
/// dot(center - eye, cone_axis) > cone_cutoff * length(center - eye) + length(half_size)
/// ```
///
/// and to an orthographic camera that looks along the unit vector `forward` if
/// `dot(forward, cone_axis) > cone_cutoff`. Neither box nor cone allows for skinning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Meshlet {
    /// Its indices start at three times this.
    pub first_triangle: u32,
    /// From 1 to 256.
    pub triangles: u32,
    /// The centre of its box.
    pub center: Vec3,
    /// From the centre to the greatest corner.
    pub half_size: Vec3,
    /// The unit axis of a cone around its faces' normals. Zero if they spread too widely, so that
    /// the tests never hold.
    pub cone_axis: Vec3,
    /// The sine of the cone's half angle.
    pub cone_cutoff: f32,
}

impl Mesh {
    /// Reorders the triangles into meshlets, which cover them all, in order. Vertices stay as they
    /// are. A mesh that fails [`Self::validate`] is unchanged, and has no meshlets.
    pub fn split_into_meshlets(&mut self) -> Vec<Meshlet> {
        if self.indices.is_empty() || self.validate().is_err() {
            return Vec::new();
        }
        // Seams and hard edges would hide neighbours, and fill a meshlet's vertices early.
        let positions = self.adapter();
        let places = self.places();
        let joined: Vec<u32> = self.indices.iter().map(|&index| places[index as usize]).collect();
        let compact = (!self.is_crowded(&places)).then(|| {
            meshopt::build_meshlets(
                &joined,
                &positions,
                MOST_POSITIONS,
                MOST_TRIANGLES,
                CONE_WEIGHT,
            )
        });
        // It leaves out triangles that are so far apart that the square of their distance overflows.
        let is_whole = |built: &meshopt::Meshlets| {
            built.iter().map(|meshlet| meshlet.triangles.len()).sum::<usize>() == joined.len()
        };
        let built = compact.filter(is_whole).unwrap_or_else(|| {
            meshopt::build_meshlets_scan(&joined, places.len(), MOST_POSITIONS, MOST_TRIANGLES)
        });

        let (mut meshlets, mut ordered) = (Vec::new(), Vec::with_capacity(joined.len()));
        for meshlet in built.iter() {
            let start = ordered.len();
            ordered.extend(meshlet.triangles.iter().map(|&i| meshlet.vertices[usize::from(i)]));
            let corners = meshlet.vertices.iter().map(|&vertex| self.positions[vertex as usize]);
            let (least, greatest) = bounds(corners).unwrap_or_default();
            let cone = meshopt::compute_meshlet_bounds(meshlet, &positions);
            let center = least.midpoint(greatest);
            meshlets.push(Meshlet {
                first_triangle: (start / 3) as u32,
                triangles: ((ordered.len() - start) / 3) as u32,
                center,
                half_size: (greatest - center).max(center - least),
                cone_axis: cone.cone_axis.into(),
                cone_cutoff: cone.cone_cutoff,
            });
        }

        let original = self.indices.clone();
        for ((_, from), (_, to)) in
            sorted_triangles(&joined).into_iter().zip(sorted_triangles(&ordered))
        {
            self.indices[3 * to..][..3].copy_from_slice(&original[3 * from..][..3]);
        }
        meshlets
    }
}

/// Each triangle with its number, in an order that depends neither on that nor on its first corner.
fn sorted_triangles(indices: &[u32]) -> Vec<([u32; 3], usize)> {
    let least_turn = |&[a, b, c]: &[u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let mut triangles: Vec<_> = indices.as_chunks().0.iter().map(least_turn).zip(0..).collect();
    triangles.par_sort_unstable();
    triangles
}
