//! Procedural meshes. Each stands on the origin and is one unit tall.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2, vec3};
use massdraw::Mesh;

/// A flat-shaded solid of revolution. Each ring, from the bottom up, is a radius, a height and
/// a brightness.
pub fn lathe(sides: u32, rings: &[[f32; 3]]) -> Mesh {
    let mut mesh = Mesh::default();
    for (ring, &[radius, height, brightness]) in (0..).zip(rings) {
        for side in 0..sides {
            // Alternate rings are turned by half a side, which makes facets.
            let around = Vec2::from_angle(TAU * (side as f32 + 0.5 * ring as f32) / sides as f32);
            mesh.positions.push(vec3(radius * around.y, height, radius * around.x));
            mesh.colors.push(Vec3::splat(brightness).extend(1.0));
            let [here, next] = [side, (side + 1) % sides].map(|side| ring * sides + side);
            if ring > 0 && rings[ring as usize - 1][0] > 0.0 {
                mesh.indices.extend([here - sides, next - sides, here]);
            }
            if ring > 0 && radius > 0.0 {
                mesh.indices.extend([next - sides, next, here]);
            }
        }
    }
    mesh
}

/// A blade of grass, one unit wide, that darkens towards its root. Draw it double-sided.
pub fn blade(segments: u32) -> Mesh {
    let mut mesh = Mesh::default();
    // Up the blade in a zigzag, so that each vertex after the second adds a triangle.
    for vertex in 0..=2 * segments {
        let (height, side) = ((vertex / 2) as f32 / segments as f32, (vertex % 2) as f32 - 0.5);
        mesh.positions.push(vec3(side * (1.0 - height * height), height, 0.0));
        mesh.uvs.push(vec2(side + 0.5, 1.0 - height));
        mesh.colors.push(Vec3::splat(0.1 + 1.1 * height * height).extend(1.0));
        if vertex >= 2 {
            mesh.indices.extend([vertex - 2 + vertex % 2, vertex - 1 - vertex % 2, vertex]);
        }
    }
    mesh
}
