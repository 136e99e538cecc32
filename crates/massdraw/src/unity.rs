//! Conversions from Unity's world, which is left-handed, with clockwise fronts and the UV origin
//! at the bottom left. They negate z, so what Unity's camera sees along +z ours sees along -z.
//!
//! Data that stays on the GPU needs none of them: give its batch [`MIRROR`] as both its
//! `mesh_transform` and its `world_transform`.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use crate::{Camera, DepthRange, Mesh};

/// Takes Unity's world to ours, and back.
pub const MIRROR: Mat4 = Mat4::from_diagonal(Vec4::new(1.0, 1.0, -1.0, 1.0));

/// A position or direction.
pub fn vector(unity: Vec3) -> Vec3 {
    MIRROR.transform_vector3(unity)
}

/// A rotation.
pub fn rotation(unity: Quat) -> Quat {
    Quat::from_xyzw(-unity.x, -unity.y, unity.z, unity.w)
}

/// A transform, such as `localToWorldMatrix`.
pub fn matrix(unity: Mat4) -> Mat4 {
    MIRROR * unity * MIRROR
}

/// A mesh, with its winding and UVs.
pub fn mesh(unity: &Mesh) -> Mesh {
    let mut mesh = unity.transformed(MIRROR);
    mesh.uvs.iter_mut().for_each(|uv| *uv = Vec2::new(uv.x, 1.0 - uv.y));
    mesh
}

/// A camera, from its `worldToCameraMatrix` and `projectionMatrix`.
pub fn camera(world_to_camera: Mat4, projection: Mat4) -> Camera {
    Camera::from_matrices(world_to_camera * MIRROR, projection, DepthRange::MinusOneToOne)
}
