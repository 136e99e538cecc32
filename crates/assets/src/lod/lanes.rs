//! Distances between four points and four triangles at once, one pair in each lane.

use std::ops::{Mul, Sub};

use glam::{BVec4A, Mat4, Vec3A, Vec4};

pub(super) type Triangle = [Vec3A; 3];

/// Four vectors, as their x, y and z.
#[derive(Clone, Copy)]
pub(super) struct Vectors(Vec4, Vec4, Vec4);

impl Vectors {
    pub(super) fn new(vectors: [Vec3A; 4]) -> Self {
        let [a, b, c, d] = vectors.map(|vector| vector.extend(0.0));
        let lanes = Mat4::from_cols(a, b, c, d).transpose();
        Self(lanes.x_axis, lanes.y_axis, lanes.z_axis)
    }

    pub(super) fn splat(vector: Vec3A) -> Self {
        Self(Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z))
    }

    fn dot(self, other: Self) -> Vec4 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    fn cross(self, Self(x, y, z): Self) -> Self {
        Self(self.1 * z - self.2 * y, self.2 * x - self.0 * z, self.0 * y - self.1 * x)
    }
}

impl Sub for Vectors {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

impl Mul<Vec4> for Vectors {
    type Output = Self;

    fn mul(self, factors: Vec4) -> Self {
        Self(self.0 * factors, self.1 * factors, self.2 * factors)
    }
}

/// The squared distance from each point to the triangle of its lane, and whether that is to its face.
#[inline(always)]
pub(super) fn distances(points: Vectors, [a, b, c]: [Vectors; 3]) -> (Vec4, BVec4A) {
    let least = Vec4::splat(f32::MIN_POSITIVE);
    let normal = (b - a).cross(c - a);
    let normal_squared = normal.dot(normal);
    // A triangle without area has only its edges.
    let (mut is_over_face, mut to_edges) = (normal_squared.cmpgt(least), Vec4::INFINITY);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (edge, offset) = (to - from, points - from);
        is_over_face &= edge.cross(offset).dot(normal).cmpgt(Vec4::ZERO);
        let along = offset.dot(edge) / edge.dot(edge).max(least);
        let apart = offset - edge * along.max(Vec4::ZERO).min(Vec4::ONE);
        to_edges = to_edges.min(apart.dot(apart));
    }
    let height = (points - a).dot(normal);
    (Vec4::select(is_over_face, height / normal_squared * height, to_edges), is_over_face)
}
