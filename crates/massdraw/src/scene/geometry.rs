//! All of a scene's meshes, in shared buffers.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use massdraw_assets::{Animation, MeshReport, Meshlet};

use super::{sorted_set, vertices};
use crate::error::within_limit;
use crate::ids::RowId;
use crate::roster::Roster;
use crate::table::Heap;
use crate::{Affine, Commands, Gpu, MaterialId, Mesh, ModelId, Result, tables};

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
    /// Their bare numbers, sorted, and each once.
    pub materials: Vec<MaterialId>,
    pub report: MeshReport,
    pub holdings: Holdings,
}

impl Default for ModelEntry {
    fn default() -> Self {
        Self {
            row: Zeroable::zeroed(),
            reach: Reach::NOTHING,
            materials: Vec::new(),
            report: MeshReport::default(),
            holdings: Holdings::default(),
        }
    }
}

/// A model's clips, and the bounds that cover them.
pub(super) type Clips<'a> = (&'a Animation, (Vec3, Vec3));

/// The ranges of the heaps that a model takes.
#[derive(Default)]
pub(super) struct Holdings {
    indices: Vec<Range<u32>>,
    positions: Vec<Range<u32>>,
    attributes: Vec<Range<u32>>,
    parts: Vec<Range<u32>>,
    meshlets: Vec<Range<u32>>,
    lods: Vec<Range<u32>>,
    clips: Vec<Range<u32>>,
    matrices: Vec<Range<u32>>,
}

/// Adds `values` to `heap`, notes where in `held`, and returns the index of the first.
fn hold<T: Pod>(heap: &mut Heap<T>, held: &mut Vec<Range<u32>>, values: &[T]) -> Result<u32> {
    held.push(heap.add(values)?);
    Ok(held[held.len() - 1].start)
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
    pub(super) models: Roster<ModelId, ModelEntry>,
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
            models: Roster::default(),
        };
        let mut built_in = Vec::new();
        for (id, mesh) in [(ModelId::NONE, Mesh::default()), (ModelId::QUAD, Mesh::quad())] {
            let (mut entry, parts) = (ModelEntry::default(), vec![(&mesh, MaterialId::NONE)]);
            geometry.upload(&mut entry, &[LevelOfDetail { error: 0.0, parts }], true)?;
            entry.row.id = id.0;
            built_in.push(entry);
        }
        geometry.models = Roster::new(built_in);
        Ok(geometry)
    }

    pub fn bytes_uploaded(&self) -> u64 {
        self.indices.bytes_uploaded
            + self.positions.bytes_uploaded
            + self.attributes.bytes_uploaded
            + self.parts.bytes_uploaded
            + self.meshlets.bytes_uploaded
            + self.clips.bytes_uploaded
            + self.matrices.bytes_uploaded
            + self.lods.bytes_uploaded
    }

    /// Brings the buffers up to date, and keeps them for `commands`.
    pub fn lend(&self, commands: &mut Commands) -> Result<()> {
        self.indices.lend(commands)?;
        self.positions.lend(commands)?;
        self.attributes.lend(commands)?;
        self.parts.lend(commands)?;
        self.meshlets.lend(commands)?;
        self.clips.lend(commands)?;
        self.matrices.lend(commands)?;
        self.lods.lend(commands)
    }

    pub(super) fn model(&self, id: ModelId) -> Result<&ModelEntry> {
        Ok(&self.models[self.models.row(id)?])
    }

    /// Adds a model of one or more levels, finest first. The meshes are valid. Cutting meshlets
    /// reorders triangles, so `keeps_order` rules that out.
    pub(super) fn add(
        &mut self,
        levels: &[LevelOfDetail<'_>],
        clips: Option<Clips<'_>>,
        keeps_order: bool,
    ) -> Result<ModelId> {
        self.models.check_room(1)?;
        let mut entry = ModelEntry::default();
        let uploaded = self.upload(&mut entry, levels, keeps_order);
        if let Err(error) =
            uploaded.and_then(|()| clips.map_or(Ok(()), |it| self.animate(&mut entry, it)))
        {
            self.free(entry.holdings);
            return Err(error);
        }
        let id = self.models.insert(entry);
        self.models[id.row()].row.id = id.0;
        Ok(id)
    }

    pub(super) fn free(&mut self, held: Holdings) {
        held.indices.into_iter().for_each(|range| self.indices.free(range));
        held.positions.into_iter().for_each(|range| self.positions.free(range));
        held.attributes.into_iter().for_each(|range| self.attributes.free(range));
        held.parts.into_iter().for_each(|range| self.parts.free(range));
        held.meshlets.into_iter().for_each(|range| self.meshlets.free(range));
        held.lods.into_iter().for_each(|range| self.lods.free(range));
        held.clips.into_iter().for_each(|range| self.clips.free(range));
        held.matrices.into_iter().for_each(|range| self.matrices.free(range));
    }

    fn upload(
        &mut self,
        entry: &mut ModelEntry,
        levels: &[LevelOfDetail<'_>],
        keeps_order: bool,
    ) -> Result<()> {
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

        let (held, mut parts, mut lods) = (&mut entry.holdings, Vec::new(), Vec::new());
        // The bounds of a meshlet do not allow for joints.
        let skinned = meshes().any(|mesh| !mesh.joints.is_empty());
        let mut reach = Reach::NOTHING;
        for level in levels {
            let mut lod = tables::Lod {
                first_part: parts.len() as u32,
                error: level.error,
                ..Zeroable::zeroed()
            };
            let (mut edges, mut meshlets) = (0.0, Vec::new());
            let dense =
                level.parts.iter().map(|(mesh, _)| mesh.indices.len() / 3).sum::<usize>() >= DENSE;
            for &(mesh, material) in level.parts.iter().filter(|(mesh, _)| !mesh.indices.is_empty())
            {
                let part = if dense && !keeps_order && !skinned {
                    self.add_split_part(mesh.clone(), material, reach.ids, held, &mut meshlets)?
                } else {
                    self.add_part(mesh, material, reach.ids, held)?
                };
                lod.parts += 1;
                lod.triangles += part.triangles;
                lod.vertices += part.vertices;
                for edge in longest_edges(mesh) {
                    lod.longest_edge = lod.longest_edge.max(edge);
                    edges += f64::from(edge);
                }
                lod.usual_edge = (edges / f64::from(lod.triangles)) as f32;
                reach = reach.or(Reach {
                    ids: reach.ids + part.triangles,
                    parts: lod.parts,
                    part_triangles: part.triangles,
                    least_part_vertices: part.vertices,
                    most_part_vertices: part.vertices,
                });
                parts.push(part);
            }
            let first_meshlet = hold(&mut self.meshlets, &mut held.meshlets, &meshlets)?;
            lods.push(tables::Lod { first_meshlet, meshlets: meshlets.len() as u32, ..lod });
        }
        let first_part = hold(&mut self.parts, &mut held.parts, &parts)?;
        lods.iter_mut().for_each(|lod| lod.first_part += first_part);

        let corners = meshes()
            .flat_map(|mesh| mesh.indices.iter().map(|&index| mesh.positions[index as usize]));
        let (low, high) = massdraw_assets::bounds(corners).unwrap_or_default();
        let (center, half_size) = center_and_half_size(low, high);
        entry.row = tables::Model {
            center,
            half_size,
            displacement: glam::Vec2::ZERO,
            draw_distance: f32::INFINITY,
            first_lod: hold(&mut self.lods, &mut held.lods, &lods)?,
            lods: lods.len() as u32,
            first_part,
            parts: parts.len() as u32,
            ..Zeroable::zeroed()
        };
        entry.materials = sorted_set(parts.iter().map(|part| MaterialId(part.material)));
        entry.reach = reach;
        Ok(())
    }

    fn animate(
        &mut self,
        entry: &mut ModelEntry,
        (animation, (low, high)): Clips<'_>,
    ) -> Result<()> {
        let (ModelEntry { row, holdings: held, .. }, mut clips) = (entry, Vec::new());
        for clip in &animation.clips {
            let rows: Vec<_> =
                clip.matrices.iter().map(|&it| Affine::from(glam::Mat4::from(it)).rows).collect();
            clips.push(tables::Clip {
                first_matrix: hold(&mut self.matrices, &mut held.matrices, &rows)?,
                frames: clip.frames,
                duration: clip.duration,
            });
        }
        let (first_clip, (center, half_size)) =
            (hold(&mut self.clips, &mut held.clips, &clips)?, center_and_half_size(low, high));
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
        held: &mut Holdings,
        rows: &mut Vec<tables::Meshlet>,
    ) -> Result<tables::Part> {
        let meshlets = mesh.split_into_meshlets();
        let whole = self.add_part(&mesh, material, first_triangle, held)?;
        let row =
            |Meshlet { first_triangle, triangles, center, half_size, cone_axis, cone_cutoff }| {
                let corners =
                    &mesh.indices[3 * first_triangle as usize..][..3 * triangles as usize];
                let part = tables::Part {
                    first_index: whole.first_index + 3 * first_triangle,
                    first_triangle: whole.first_triangle + first_triangle,
                    triangles,
                    vertices: sorted_set(corners.iter()).len() as u32,
                    ..whole
                };
                tables::Meshlet { part, center, half_size, cone_axis, cone_cutoff }
            };
        rows.extend(meshlets.into_iter().map(row));
        Ok(whole)
    }

    fn add_part(
        &mut self,
        mesh: &Mesh,
        material: MaterialId,
        first_triangle: u32,
        held: &mut Holdings,
    ) -> Result<tables::Part> {
        let attributes = vertices::pack(mesh);
        Ok(tables::Part {
            first_index: hold(&mut self.indices, &mut held.indices, &mesh.indices)?,
            triangles: mesh.indices.len() as u32 / 3,
            base_vertex: hold(&mut self.positions, &mut held.positions, &mesh.positions)?,
            vertices: mesh.positions.len() as u32,
            material: material.number(),
            first_triangle,
            first_attribute: hold(&mut self.attributes, &mut held.attributes, &attributes.words)?,
            attribute_words: attributes.words_per_vertex,
            attribute_flags: attributes.flags,
        })
    }
}

/// The half size is a little larger, to cover the rounding of the centre.
fn center_and_half_size(low: Vec3, high: Vec3) -> (Vec3, Vec3) {
    (low.midpoint(high), (high - low) / 2.0 + low.abs().max(high.abs()) * f32::EPSILON)
}

/// Of each triangle.
fn longest_edges(mesh: &Mesh) -> impl Iterator<Item = f32> {
    mesh.indices.as_chunks::<3>().0.iter().map(|corners| {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        a.distance(b).max(b.distance(c)).max(c.distance(a))
    })
}
