//! All of a scene's meshes, in shared buffers.

use glam::Vec3;
use massdraw_assets::{Animation, MeshReport, Meshlet};

use super::vertices;
use crate::error::within_limit;
use crate::table::Heap;
use crate::{Affine, Gpu, MaterialId, Mesh, ModelId, Result, tables};

/// Shaders multiply a model's triangle count by up to 128 in 32 bits.
const MOST_TRIANGLES: u64 = (1 << 25) - 1;

/// A level with this many triangles is also cut into meshlets.
const DENSE: usize = 2048;

/// One level of detail of a model.
#[derive(Debug, Clone)]
pub struct LevelOfDetail<'a> {
    /// How far it strays from the finest level, in the model's units.
    /// [`Lod::measured`](massdraw_assets::Lod::measured) can tell.
    pub error: f32,
    /// Its meshes, each with its material.
    pub parts: Vec<(&'a Mesh, MaterialId)>,
}

/// The most and least that an instance of some set of models can ask of the lists.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Reach {
    /// Triangles over all levels.
    pub ids: u32,
    /// Parts in one level.
    pub parts: u32,
    pub part_triangles: u32,
    pub least_part_vertices: u32,
    pub most_part_vertices: u32,
}

impl Reach {
    pub const NOTHING: Self = Self {
        ids: 0,
        parts: 0,
        part_triangles: 0,
        least_part_vertices: u32::MAX,
        most_part_vertices: 0,
    };

    pub fn or(self, other: Self) -> Self {
        Self {
            ids: self.ids.max(other.ids),
            parts: self.parts.max(other.parts),
            part_triangles: self.part_triangles.max(other.part_triangles),
            least_part_vertices: self.least_part_vertices.min(other.least_part_vertices),
            most_part_vertices: self.most_part_vertices.max(other.most_part_vertices),
        }
    }
}

pub(super) struct ModelEntry {
    /// Its displacement is filled in from the materials when the scene is prepared.
    pub row: tables::Model,
    pub reach: Reach,
    /// Sorted, and each once.
    pub materials: Vec<MaterialId>,
    pub report: MeshReport,
}

pub(crate) struct Geometry {
    pub indices: Heap<u32>,
    pub positions: Heap<Vec3>,
    pub attributes: Heap<u32>,
    pub parts: Heap<tables::Part>,
    pub meshlets: Heap<tables::Meshlet>,
    pub clips: Heap<tables::Clip>,
    /// Each as its three rows.
    pub matrices: Heap<[[f32; 4]; 3]>,
    pub lods: Heap<tables::Lod>,
    pub(super) models: Vec<ModelEntry>,
}

impl Geometry {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let mut geometry = Self {
            indices: Heap::new(gpu)?,
            positions: Heap::new(gpu)?,
            attributes: Heap::new(gpu)?,
            parts: Heap::new(gpu)?,
            meshlets: Heap::new(gpu)?,
            clips: Heap::new(gpu)?,
            matrices: Heap::new(gpu)?,
            lods: Heap::new(gpu)?,
            models: Vec::new(),
        };
        // `ModelId::NONE`, then `ModelId::QUAD`.
        for mesh in [Mesh::default(), Mesh::quad()] {
            geometry.add(
                &[LevelOfDetail { error: 0.0, parts: vec![(&mesh, MaterialId::NONE)] }],
                true,
            )?;
        }
        Ok(geometry)
    }

    pub fn bytes_uploaded(&self) -> u64 {
        self.indices.bytes()
            + self.positions.bytes()
            + self.attributes.bytes()
            + self.parts.bytes()
            + self.meshlets.bytes()
            + self.clips.bytes()
            + self.matrices.bytes()
            + self.lods.bytes()
    }

    /// Adds a model of one or more levels, finest first. The meshes are valid. Cutting meshlets
    /// reorders triangles, so `keeps_order` rules that out.
    pub(super) fn add(
        &mut self,
        levels: &[LevelOfDetail<'_>],
        keeps_order: bool,
    ) -> Result<ModelId> {
        let meshes = || levels.iter().flat_map(|level| &level.parts).map(|(mesh, _)| *mesh);
        let triangles = meshes().map(|mesh| mesh.indices.len() as u64 / 3).sum();
        within_limit(
            "the number of triangles in a model, over all its levels",
            triangles,
            MOST_TRIANGLES,
        )?;
        within_limit(
            "the number of a model's levels of detail",
            levels.len() as u64,
            tables::LEVELS as u64,
        )?;

        let (first_part, mut parts, mut lods) = (self.parts.len(), Vec::new(), Vec::new());
        // The bounds of a meshlet do not allow for joints.
        let skinned = meshes().any(|mesh| !mesh.joints.is_empty());
        let mut reach = Reach::NOTHING;
        for level in levels {
            let mut lod = tables::Lod {
                first_part: first_part + parts.len() as u32,
                error: level.error,
                first_meshlet: self.meshlets.len(),
                ..bytemuck::Zeroable::zeroed()
            };
            let dense =
                level.parts.iter().map(|(mesh, _)| mesh.indices.len() / 3).sum::<usize>() >= DENSE;
            for &(mesh, material) in level.parts.iter().filter(|(mesh, _)| !mesh.indices.is_empty())
            {
                let part = if dense && !keeps_order && !skinned {
                    self.add_split_part(mesh.clone(), material, reach.ids)?
                } else {
                    self.add_part(mesh, material, reach.ids)?
                };
                lod.parts += 1;
                lod.triangles += part.triangles;
                lod.vertices += part.vertices;
                lod.longest_edge = lod.longest_edge.max(longest_edge(mesh));
                reach = reach.or(Reach {
                    ids: reach.ids + part.triangles,
                    parts: lod.parts,
                    part_triangles: part.triangles,
                    least_part_vertices: part.vertices,
                    most_part_vertices: part.vertices,
                });
                parts.push(part);
            }
            lods.push(tables::Lod { meshlets: self.meshlets.len() - lod.first_meshlet, ..lod });
        }
        self.parts.append(&parts)?;

        let corners = meshes()
            .flat_map(|mesh| mesh.indices.iter().map(|&index| mesh.positions[index as usize]));
        let (low, high) = corners
            .map(|it| (it, it))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        let (center, half_size) = center_and_half_size(low, high);
        let row = tables::Model {
            center,
            half_size,
            displacement: glam::Vec2::ZERO,
            draw_distance: f32::INFINITY,
            first_lod: self.lods.append(&lods)?,
            lods: lods.len() as u32,
            first_part,
            parts: parts.len() as u32,
            ..bytemuck::Zeroable::zeroed()
        };
        let mut materials: Vec<_> = parts.iter().map(|part| MaterialId(part.material)).collect();
        materials.sort();
        materials.dedup();
        self.models.push(ModelEntry { row, reach, materials, report: MeshReport::default() });
        Ok(ModelId(self.models.len() as u32 - 1))
    }

    /// Gives a model clips, and the bounds that cover them.
    pub(super) fn animate(
        &mut self,
        model: ModelId,
        animation: &Animation,
        (low, high): (Vec3, Vec3),
    ) -> Result<()> {
        let mut clips = Vec::new();
        for clip in &animation.clips {
            let rows: Vec<_> =
                clip.matrices.iter().map(|&it| Affine::from(glam::Mat4::from(it)).rows).collect();
            clips.push(tables::Clip {
                first_matrix: self.matrices.append(&rows)?,
                frames: clip.frames,
                duration: clip.duration,
            });
        }
        let (first_clip, (center, half_size)) =
            (self.clips.append(&clips)?, center_and_half_size(low, high));
        let row = &mut self.models[model.0 as usize].row;
        *row = tables::Model {
            center,
            half_size,
            first_clip,
            clips: clips.len() as u32,
            joints: animation.joints,
            ..*row
        };
        Ok(())
    }

    fn add_split_part(
        &mut self,
        mut mesh: Mesh,
        material: MaterialId,
        first_triangle: u32,
    ) -> Result<tables::Part> {
        let meshlets = mesh.split_into_meshlets();
        let whole = self.add_part(&mesh, material, first_triangle)?;
        let row =
            |Meshlet { first_triangle, triangles, center, half_size, cone_axis, cone_cutoff }| {
                let mut corners =
                    mesh.indices[3 * first_triangle as usize..][..3 * triangles as usize].to_vec();
                corners.sort_unstable();
                corners.dedup();
                let part = tables::Part {
                    first_index: whole.first_index + 3 * first_triangle,
                    first_triangle: whole.first_triangle + first_triangle,
                    triangles,
                    vertices: corners.len() as u32,
                    ..whole
                };
                tables::Meshlet { part, center, half_size, cone_axis, cone_cutoff }
            };
        self.meshlets.append(&meshlets.into_iter().map(row).collect::<Vec<_>>())?;
        Ok(whole)
    }

    fn add_part(
        &mut self,
        mesh: &Mesh,
        material: MaterialId,
        first_triangle: u32,
    ) -> Result<tables::Part> {
        let attributes = vertices::pack(mesh);
        Ok(tables::Part {
            first_index: self.indices.append(&mesh.indices)?,
            triangles: mesh.indices.len() as u32 / 3,
            base_vertex: self.positions.append(&mesh.positions)?,
            vertices: mesh.positions.len() as u32,
            material: material.0,
            first_triangle,
            first_attribute: self.attributes.append(&attributes.words)?,
            attribute_words: attributes.words_per_vertex,
            attribute_flags: attributes.flags,
        })
    }
}

/// The half size is a little larger, to cover the rounding of the centre.
fn center_and_half_size(low: Vec3, high: Vec3) -> (Vec3, Vec3) {
    (low.midpoint(high), (high - low) / 2.0 + low.abs().max(high.abs()) * f32::EPSILON)
}

fn longest_edge(mesh: &Mesh) -> f32 {
    let lengths = mesh.indices.chunks_exact(3).flat_map(|corners| {
        let [a, b, c] = [0, 1, 2].map(|corner| mesh.positions[corners[corner] as usize]);
        [a - b, b - c, c - a].map(Vec3::length_squared)
    });
    lengths.fold(0.0, f32::max).sqrt()
}
