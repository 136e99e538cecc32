//! Changes to meshes whose indices are known to be in range.

use glam::{Vec2, Vec3, Vec4};

use super::Mesh;

impl Mesh {
    /// Adds `other`'s triangles. Where only one of the two has an attribute, the other gets values
    /// that leave its look unchanged.
    pub(crate) fn append(&mut self, mut other: Mesh) {
        if self.indices.is_empty() {
            *self = other;
            return;
        }
        match (self.normals.is_empty(), other.normals.is_empty()) {
            (true, false) => self.add_flat_normals(),
            (false, true) => other.add_flat_normals(),
            _ => {}
        }
        self.append_padded(other);
    }

    /// Adds `other`'s triangles. Missing normals become zero, and missing skin becomes joint 0.
    pub(crate) fn append_padded(&mut self, other: Mesh) {
        let counts = [self.positions.len(), other.positions.len()];
        append_or_pad(&mut self.normals, other.normals, counts, Vec3::ZERO);
        append_or_pad(&mut self.uvs, other.uvs, counts, Vec2::ZERO);
        append_or_pad(&mut self.colors, other.colors, counts, Vec4::ONE);
        append_or_pad(&mut self.lightmap_uvs, other.lightmap_uvs, counts, Vec2::ZERO);
        append_or_pad(&mut self.joints, other.joints, counts, [0; 4]);
        append_or_pad(&mut self.weights, other.weights, counts, Vec4::X);
        self.positions.extend(other.positions);
        self.indices.extend(other.indices.iter().map(|index| index + counts[0] as u32));
    }

    /// Makes every vertex follow this joint alone.
    pub(crate) fn bind_rigidly(&mut self, joint: u16) {
        self.joints = vec![[joint, 0, 0, 0]; self.positions.len()];
        self.weights = vec![Vec4::X; self.positions.len()];
    }

    /// Drops the attributes that `other` lacks.
    pub(crate) fn keep_attributes_of(&mut self, other: &Mesh) {
        self.normals.retain(|_| !other.normals.is_empty());
        self.uvs.retain(|_| !other.uvs.is_empty());
        self.colors.retain(|_| !other.colors.is_empty());
        self.lightmap_uvs.retain(|_| !other.lightmap_uvs.is_empty());
        self.joints.retain(|_| !other.joints.is_empty());
        self.weights.retain(|_| !other.weights.is_empty());
    }

    /// Copies of these vertices, with no triangles.
    pub(crate) fn vertices(&self, vertices: &[u32]) -> Mesh {
        Mesh {
            positions: gather(&self.positions, vertices),
            normals: gather(&self.normals, vertices),
            uvs: gather(&self.uvs, vertices),
            colors: gather(&self.colors, vertices),
            lightmap_uvs: gather(&self.lightmap_uvs, vertices),
            joints: gather(&self.joints, vertices),
            weights: gather(&self.weights, vertices),
            indices: Vec::new(),
        }
    }

    /// These triangles, with just their vertices, in the order of first use.
    pub(crate) fn subset(&self, indices: &[u32]) -> Mesh {
        let (mut used, mut numbers) = (Vec::new(), vec![None; self.positions.len()]);
        let renumber = |&index: &u32| {
            *numbers[index as usize].get_or_insert_with(|| {
                used.push(index);
                used.len() as u32 - 1
            })
        };
        Mesh { indices: indices.iter().map(renumber).collect(), ..self.vertices(&used) }
    }

    /// Gives each zero normal, which cannot be lit, that of a triangle that uses it.
    pub(crate) fn replace_zero_normals(&mut self) {
        if !self.normals.contains(&Vec3::ZERO) {
            return;
        }
        for triangle in self.indices.as_chunks().0 {
            let face = face_normal(triangle.map(|index| self.positions[index as usize]));
            for &index in triangle {
                let normal = &mut self.normals[index as usize];
                *normal = normal.normalize_or(face);
            }
        }
    }

    /// Gives each triangle its own three vertices.
    fn add_flat_normals(&mut self) {
        *self = self.vertices(&self.indices);
        let triangles = self.positions.as_chunks().0.iter();
        self.normals = triangles.flat_map(|&corners| [face_normal(corners); 3]).collect();
        self.indices = (0..self.positions.len() as u32).collect();
    }
}

/// Zero for a triangle of no area.
pub(crate) fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3()
}

/// An absent attribute stays absent.
pub(crate) fn gather<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().filter_map(|&index| values.get(index as usize).copied()).collect()
}

fn append_or_pad<T: Copy>(ours: &mut Vec<T>, theirs: Vec<T>, counts: [usize; 2], padding: T) {
    if !ours.is_empty() || !theirs.is_empty() {
        ours.resize(counts[0], padding);
        ours.extend(theirs);
        ours.resize(counts[0] + counts[1], padding);
    }
}
