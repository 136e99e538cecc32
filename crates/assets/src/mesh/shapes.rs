//! The built-in shapes. Each is centred, one unit across, and has normals and UVs.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::Mesh;

impl Mesh {
    /// A cube of edge 1. Each face shows the whole texture, upright on the four sides.
    pub fn cube() -> Self {
        let mut mesh = Self::default();
        for (normal, up) in [
            (Vec3::X, Vec3::Y),
            (Vec3::NEG_X, Vec3::Y),
            (Vec3::Y, Vec3::NEG_Z),
            (Vec3::NEG_Y, Vec3::Z),
            (Vec3::Z, Vec3::Y),
            (Vec3::NEG_Z, Vec3::Y),
        ] {
            mesh.add_square(normal * 0.5, normal, up, 1);
        }
        mesh
    }

    /// A square of edge 1 in the xy plane, facing +z, with UV (0, 0) at its top left.
    pub fn quad() -> Self {
        let mut mesh = Self::default();
        mesh.add_square(Vec3::ZERO, Vec3::Z, Vec3::Y, 1);
        mesh
    }

    /// A square of edge 1 in the xz plane, facing +y, with `cells` (at least 1) along each edge.
    /// U rises with x, and v with z.
    pub fn plane(cells: u32) -> Self {
        let mut mesh = Self::default();
        mesh.add_square(Vec3::ZERO, Vec3::Y, Vec3::NEG_Z, cells.max(1));
        mesh
    }

    /// A sphere of diameter 1, with `segments` (at least 3) around the y axis and half as many from
    /// pole to pole. The texture is an equirectangular map whose centre faces +z.
    pub fn sphere(segments: u32) -> Self {
        let segments = segments.max(3);
        let mut mesh = Self::default();
        mesh.add_grid([segments, segments.div_ceil(2)], |uv| {
            // Vertices that meet at the seam or a pole must be equal, or a crack opens.
            let (sin_turn, cos_turn) = (uv.x.fract() * TAU).sin_cos();
            let ring = (uv.y.fract() * PI).sin();
            let normal = Vec3::new(-sin_turn * ring, (uv.y * PI).cos(), -cos_turn * ring);
            (normal * 0.5, normal)
        });
        // Each cell at a pole has one triangle of no area.
        let position = |index: u32| mesh.positions[index as usize];
        let has_area = |t: &&[u32]| (0..3).all(|i| position(t[i]) != position(t[(i + 1) % 3]));
        mesh.indices = mesh.indices.chunks(3).filter(has_area).flatten().copied().collect();
        mesh
    }

    fn add_square(&mut self, centre: Vec3, normal: Vec3, up: Vec3, cells: u32) {
        let right = up.cross(normal);
        self.add_grid([cells; 2], |uv| (centre + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal));
    }

    /// `surface` gives the position and normal at a UV. From the front, u runs right and v down.
    fn add_grid(&mut self, [columns, rows]: [u32; 2], surface: impl Fn(Vec2) -> (Vec3, Vec3)) {
        for row in 0..=rows {
            for column in 0..=columns {
                if row < rows && column < columns {
                    let top = self.positions.len() as u32;
                    let bottom = top + columns + 1;
                    self.indices.extend([top, bottom, bottom + 1, top, bottom + 1, top + 1]);
                }
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let (position, normal) = surface(uv);
                self.positions.push(position);
                self.normals.push(normal);
                self.uvs.push(uv);
            }
        }
    }
}
