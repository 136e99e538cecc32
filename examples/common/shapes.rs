//! Procedural meshes.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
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

/// A blade of grass, one unit wide and tall, that darkens towards its root. Draw it double-sided.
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

/// A closed, flat-shaded tube from one point to another, with evenly spaced `radii`.
pub fn limb(sides: u32, from: Vec3, to: Vec3, radii: &[f32]) -> Mesh {
    let (length, last) = (from.distance(to), (radii.len() - 1) as f32);
    let rings = (0..).zip(radii).map(|(ring, &radius)| [radius, length * ring as f32 / last, 1.0]);
    let closed = [vec![[0.0, 0.0, 1.0]], rings.collect(), vec![[0.0, length, 1.0]]].concat();
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from) / length);
    lathe(sides, &closed).transformed(Mat4::from_rotation_translation(turn, from))
}

/// Adds the triangles of `part` to a flat-shaded mesh, in one linear colour.
pub fn append(mesh: &mut Mesh, part: &Mesh, color: Vec3) {
    let first = mesh.positions.len() as u32;
    mesh.indices.extend(part.indices.iter().map(|index| first + index));
    mesh.positions.extend(&part.positions);
    mesh.colors.resize(mesh.positions.len(), color.extend(1.0));
}
