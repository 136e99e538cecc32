//! Finds the point of the world that each texel of a lightmap stands for.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::{Charts, PADDING};
use crate::Mesh;

const REACH: f32 = PADDING as f32;
/// The rows that one thread takes at a time.
const BAND: u32 = 64;

impl Charts {
    /// Per texel, the nearest point of its chart in the world, the normal there, and the face's.
    pub(crate) fn texels(&self, placement: Mat4) -> Vec<Mat3> {
        let place = |(mesh, _, transform): &(Mesh, _, Mat4)| {
            let mut mesh = mesh.transformed(placement * *transform);
            mesh.lightmap_uvs.iter_mut().for_each(|uv| *uv *= self.size.as_vec2());
            mesh
        };
        let meshes: Vec<_> = self.pieces.par_iter().map(place).collect();
        let mut bands = vec![Vec::new(); self.size.y.div_ceil(BAND) as usize];
        for mesh in &meshes {
            for corners in mesh.indices.as_chunks::<3>().0 {
                let [low, high] = self.around(corners.map(|it| mesh.lightmap_uvs[it as usize]));
                (low.y / BAND..=high.y / BAND)
                    .for_each(|it| bands[it as usize].push((mesh, corners)));
            }
        }
        let mut texels = vec![Mat3::ZERO; self.size.element_product() as usize];
        let rows = texels.par_chunks_mut((BAND * self.size.x) as usize);
        rows.zip(bands).enumerate().for_each(|(number, (texels, triangles))| {
            self.fill_band(number as u32 * BAND, texels, &triangles);
        });
        texels
    }

    fn fill_band(&self, top: u32, texels: &mut [Mat3], triangles: &[(&Mesh, &[u32; 3])]) {
        let mut distances = vec![REACH; texels.len()];
        for (mesh, corners) in triangles {
            let corners = corners.map(|it| it as usize);
            let [a, b, c] = corners.map(|it| mesh.positions[it]);
            let Some(face) = (b - a).cross(c - a).try_normalize() else { continue };
            let [u, v, w] = corners.map(|it| mesh.normals.get(it).copied().unwrap_or(face));
            let (positions, normals) = (Mat3::from_cols(a, b, c), Mat3::from_cols(u, v, w));
            let uvs = corners.map(|it| mesh.lightmap_uvs[it]);
            let [low, high] = self.around(uvs);
            for y in low.y.max(top)..=high.y.min(top + BAND - 1) {
                for x in low.x..=high.x {
                    let (distance, weights) = nearest(uvs, UVec2::new(x, y).as_vec2() + 0.5);
                    let at = ((y - top) * self.size.x + x) as usize;
                    if distance < distances[at] {
                        let normal = (normals * weights).normalize_or(face);
                        texels[at] = Mat3::from_cols(positions * weights, normal, face);
                        distances[at] = distance;
                    }
                }
            }
        }
    }

    /// The first and the last texel of the rectangle that a triangle can reach.
    fn around(&self, [a, b, c]: [Vec2; 3]) -> [UVec2; 2] {
        let corners = [a.min(b).min(c) - REACH, a.max(b).max(c) + REACH];
        corners.map(|it| it.as_uvec2().min(self.size - 1))
    }
}

/// How far `point` is from a triangle, and the weights of the triangle's point that is nearest.
fn nearest(corners: [Vec2; 3], point: Vec2) -> (f32, Vec3) {
    let edges = [0, 1, 2].map(|opposite| ((opposite + 1) % 3, (opposite + 2) % 3));
    let areas =
        Vec3::from(edges.map(|(from, to)| (corners[from] - point).perp_dot(corners[to] - point)));
    let weights = areas / areas.element_sum();
    if weights.cmpge(Vec3::ZERO).all() && weights.is_finite() {
        return (0.0, weights);
    }
    let on_edges = edges.map(|(from, to)| {
        let edge = corners[to] - corners[from];
        let along = ((point - corners[from]).dot(edge)
            / edge.length_squared().max(f32::MIN_POSITIVE))
        .clamp(0.0, 1.0);
        (point.distance(corners[from] + edge * along), Vec3::AXES[from].lerp(Vec3::AXES[to], along))
    });
    on_edges
        .into_iter()
        .fold((f32::INFINITY, Vec3::X), |best, it| if it.0 < best.0 { it } else { best })
}
