//! The buildings' meshes: stacks of boxes within a unit cube that stands on the origin.

use glam::{Vec3, vec2, vec3};
use massdraw::Mesh;

/// Each tier, from the ground up, is a width and the height of its roof.
const TOWERS: [&[[f32; 2]]; 4] = [
    &[[1.0, 0.95], [0.35, 1.0]],
    &[[1.0, 0.7], [0.78, 0.96], [0.3, 1.0]],
    &[[1.0, 0.25], [0.82, 0.94], [0.6, 1.0]],
    &[[1.0, 0.55], [0.8, 0.75], [0.55, 0.88], [0.03, 1.0]],
];

pub fn meshes() -> impl Iterator<Item = Mesh> {
    TOWERS.into_iter().map(|tiers| {
        let (mut mesh, mut floor) = (Mesh::default(), 0.0);
        for &[width, roof] in tiers {
            add_tier(&mut mesh, width, floor, roof);
            floor = roof;
        }
        mesh
    })
}

/// `city.glsl` lays out windows by u, the distance from the middle of a wall, by v, the height,
/// and by the vertex colour's alpha, the height of the roof.
fn add_tier(mesh: &mut Mesh, width: f32, floor: f32, roof: f32) {
    let (cube, first) = (Mesh::cube(), mesh.positions.len() as u32);
    let shows = |index: &&u32| cube.normals[**index as usize] != Vec3::NEG_Y;
    mesh.indices.extend(cube.indices.iter().filter(shows).map(|index| first + index));
    for (corner, &normal) in cube.positions.iter().zip(&cube.normals) {
        let position =
            vec3(width * corner.x, if corner.y > 0.0 { roof } else { floor }, width * corner.z);
        mesh.positions.push(position);
        mesh.normals.push(normal);
        mesh.colors.push(Vec3::ONE.extend(roof));
        mesh.uvs.push(vec2(position.dot(Vec3::Y.cross(normal)), position.y));
    }
}
