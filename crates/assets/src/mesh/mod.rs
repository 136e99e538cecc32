//! Indexed triangle meshes.

mod edit;
mod meshlets;
mod optimise;
mod shapes;
mod unwrap;

use glam::{DMat3, Mat3, Mat4, Vec2, Vec3, Vec4};

pub(crate) use self::edit::{face_normal, gather};
pub use self::meshlets::Meshlet;
pub use self::optimise::MeshReport;
use crate::error::{Result, ensure};

/// Indexed triangles, counter-clockwise seen from the front.
///
/// Each attribute is empty or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Right-handed, y up.
    pub positions: Vec<Vec3>,
    /// Unit length. Empty means flat shading.
    pub normals: Vec<Vec3>,
    /// The origin is the image's top left corner.
    pub uvs: Vec<Vec2>,
    /// Linear RGBA. Empty means white.
    pub colors: Vec<Vec4>,
    /// Places in a lightmap, from 0 to 1, where no two triangles overlap.
    pub lightmap_uvs: Vec<Vec2>,
    /// The joints of the model's [`Animation`](crate::Animation) that move a vertex. Empty means none.
    pub joints: Vec<[u16; 4]>,
    /// The share of each of `joints`. They add up to 1.
    pub weights: Vec<Vec4>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A flat-shaded mesh. Nothing is checked until [`Self::validate`].
    pub fn new(positions: &[Vec3], indices: &[u32]) -> Self {
        Self { positions: positions.to_vec(), indices: indices.to_vec(), ..Self::default() }
    }

    /// Sets a UV for each position.
    #[must_use]
    pub fn with_uvs(self, uvs: &[Vec2]) -> Self {
        Self { uvs: uvs.to_vec(), ..self }
    }

    /// Sets a linear RGBA colour for each position.
    #[must_use]
    pub fn with_colors(self, colors: &[Vec4]) -> Self {
        Self { colors: colors.to_vec(), ..self }
    }

    /// Checks that the lengths agree, the indices are in range, the positions are finite and the
    /// weights add up to 1.
    pub fn validate(&self) -> Result<()> {
        let count = self.positions.len();
        let attributes = [
            ("normals", self.normals.len()),
            ("UVs", self.uvs.len()),
            ("colours", self.colors.len()),
            ("lightmap UVs", self.lightmap_uvs.len()),
            ("sets of joints", self.joints.len()),
        ];
        for (name, length) in attributes {
            ensure!(
                length == 0 || length == count,
                "a mesh has {length} {name} for {count} positions"
            );
        }
        let (joints, weights) = (self.joints.len(), self.weights.len());
        ensure!(joints == weights, "a mesh has {joints} sets of joints but {weights} of weights");
        let indices = self.indices.len();
        ensure!(
            indices.is_multiple_of(3),
            "a mesh has {indices} indices, which is not a multiple of 3"
        );
        for &index in &self.indices {
            ensure!(
                (index as usize) < count,
                "a mesh has index {index} but only {count} positions"
            );
        }
        for (index, position) in self.positions.iter().enumerate() {
            ensure!(position.is_finite(), "position {index} of a mesh is {position}");
        }
        for (index, weights) in self.weights.iter().enumerate() {
            ensure!(
                weights.min_element() >= 0.0 && (weights.element_sum() - 1.0).abs() < 1e-3,
                "the weights of vertex {index} are {weights}, which are not shares of 1"
            );
        }
        Ok(())
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.indices.len() / 3
    }

    /// The corners of each triangle of a valid mesh.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices.as_chunks().0.iter().map(|t| t.map(|index| self.positions[index as usize]))
    }

    /// The area of a valid mesh.
    pub(crate) fn area(&self) -> f64 {
        let doubled = |[a, b, c]: [Vec3; 3]| (b - a).as_dvec3().cross((c - a).as_dvec3()).length();
        self.triangles().map(doubled).sum::<f64>() / 2.0
    }

    /// A copy under an affine transform. Normals stay perpendicular to the surface, and fronts stay
    /// outside under a mirror.
    #[must_use]
    pub fn transformed(&self, transform: Mat4) -> Self {
        let mut mesh = self.clone();
        for position in &mut mesh.positions {
            *position = transform.transform_point3(*position);
        }

        if Mat3::from_mat4(transform).as_dmat3().determinant() < 0.0 {
            for triangle in mesh.indices.chunks_exact_mut(3) {
                triangle.swap(1, 2);
            }
        }
        let cofactors = normal_matrix(transform);
        for normal in &mut mesh.normals {
            *normal = (cofactors * normal.as_dvec3()).normalize_or_zero().as_vec3();
        }
        mesh
    }
}

/// Turns normals as `transform` turns a surface, but not to unit length.
pub(crate) fn normal_matrix(transform: Mat4) -> DMat3 {
    // The cofactors are the inverse transpose times the determinant, and exist even when an axis is
    // squashed flat. Doubles keep their products in range at any scale.
    let linear = Mat3::from_mat4(transform).as_dmat3();
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    if linear.determinant() < 0.0 { -cofactors } else { cofactors }
}

/// The least and the greatest corner of the box around `points`, if there are any.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> Option<(Vec3, Vec3)> {
    points.into_iter().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
