//! Splits what hardware draws in order into selections, each of which is one pipeline bind.

use crate::error::within_limit;
use crate::scene::{Group, GroupKey, Member, Plan};
use crate::tables::{Candidates, Frame, NONE};
use crate::{Blend, Material, MaterialId, Result, ViewSettings};

/// As `MERGED_VERTEX_BITS` in `ordered.glsl` allows.
const SMALL_MESH_VERTICES: u32 = 256;
/// Merging takes at most 128 MiB of indices, and its entries fit beside the vertex bits.
const MOST_MERGED_INDICES: u64 = 1 << 25;
/// Their draws stay within what a buffer and a sort can hold.
const MOST_CANDIDATES: u64 = 1 << 27;

/// How a selection's list becomes pixels. The first three are as in `ordered.glsl`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Runs = 0,
    OneByOne = 1,
    Merged = 2,
    /// Additive points, in compute.
    Splat = 3,
}

/// The settings that selections depend on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Switches {
    batches_opaque: bool,
    instancing: bool,
    dynamic_batching: bool,
    material_grouping: bool,
    splats: bool,
}

impl Switches {
    pub fn of(settings: &ViewSettings, frame: &Frame) -> Self {
        let ViewSettings { instancing, dynamic_batching, material_grouping, .. } = *settings;
        let batches_opaque = settings.batches_opaque();
        let splats = frame.compute_extent >= 0.0;
        Self { batches_opaque, instancing, dynamic_batching, material_grouping, splats }
    }
}

pub(super) struct Selection {
    pub key: GroupKey,
    pub group: u32,
    /// The one material, or `NONE` for all of the group.
    pub material: u32,
    pub vertex_range: [u32; 2],
    pub method: Method,
    pub sorted: bool,
    pub batches: Vec<Candidates>,
    pub candidates: u32,
    /// The most indices that its candidates can have together.
    pub most_indices: u64,
    /// Whether compute could blend it, and give the picture that hardware gives.
    pub can_tile: bool,
}

/// The selections, in the order of drawing.
pub(super) fn selections(plan: &Plan, switches: Switches) -> Result<Vec<Selection>> {
    let first = if switches.batches_opaque { plan.opaque_groups } else { 0 };
    let mut all = Vec::new();
    for (number, group) in plan.groups.iter().enumerate().skip(first) {
        let materials =
            if switches.material_grouping { &[MaterialId(NONE)][..] } else { &group.materials };
        for &material in materials {
            let selector = Selector { plan, switches, group, number: number as u32, material };
            all.extend(selector.split()?.into_iter().filter(|selection| selection.candidates > 0));
        }
    }
    Ok(all)
}

struct Selector<'a> {
    plan: &'a Plan,
    switches: Switches,
    group: &'a Group,
    number: u32,
    material: MaterialId,
}

impl Selector<'_> {
    fn split(&self) -> Result<Vec<Selection>> {
        let Switches { instancing, dynamic_batching, splats, .. } = self.switches;
        // What is sorted must stay in one list, whatever its meshes.
        let separable = !self.group.needs_sorting;
        let splats = splats && separable && self.sees_all_depth();
        let is_splat = |member: &Member| splats && member.splats;
        let is_static = |member: &Member| !instancing && separable && member.is_static;
        let is_plain = |member: &Member| !is_splat(member) && !is_static(member);
        let (any_size, small, large) =
            ([0, u32::MAX], [0, SMALL_MESH_VERTICES], [SMALL_MESH_VERTICES + 1, u32::MAX]);
        let unmerged = if instancing { Method::Runs } else { Method::OneByOne };

        let merged = self.select(Method::Merged, small, is_plain)?;
        let rest = self.select(unmerged, large, is_plain)?;
        let merges = dynamic_batching && merged.most_indices <= MOST_MERGED_INDICES;
        // With instancing, a second bind would cost more than merging saves.
        let plain = if merges && (rest.candidates == 0 || (separable && !instancing)) {
            vec![rest, merged]
        } else {
            vec![self.select(unmerged, any_size, is_plain)?]
        };
        let (fixed, points) = (
            self.select(Method::Runs, any_size, is_static)?,
            self.select(Method::Splat, any_size, is_splat)?,
        );
        Ok([fixed].into_iter().chain(plain).chain([points]).collect())
    }

    /// Whether the visibility buffer, which is all that compute tests against, holds all that hides.
    fn sees_all_depth(&self) -> bool {
        let ordered =
            self.plan.groups[..=self.number as usize].iter().skip(self.plan.opaque_groups);
        self.switches.batches_opaque
            && ordered.filter(|it| !it.members.is_empty()).all(|it| !it.key.depth_write)
    }

    fn select(
        &self,
        method: Method,
        vertex_range: [u32; 2],
        takes: impl Fn(&Member) -> bool,
    ) -> Result<Selection> {
        let (mut batches, mut candidates, mut most_indices) = (Vec::new(), 0, 0u64);
        for &span in &self.group.members {
            let member = &self.plan.members[span];
            let has_material =
                self.material.0 == NONE || member.materials.binary_search(&self.material).is_ok();
            let has_size = member.reach.least_part_vertices <= vertex_range[1]
                && member.reach.most_part_vertices >= vertex_range[0];
            if has_material && has_size && takes(member) {
                batches.push(Candidates {
                    span: span as u32,
                    first: candidates as u32,
                    parts: member.reach.parts,
                });
                let added = u64::from(member.len) * u64::from(member.reach.parts);
                candidates += added;
                most_indices = most_indices.saturating_add(
                    added.saturating_mul(3 * u64::from(member.reach.part_triangles)),
                );
            }
        }
        let most = if method == Method::Splat { u32::MAX.into() } else { MOST_CANDIDATES };
        within_limit(
            "the number of mesh parts that can be in one transparent draw",
            candidates,
            most,
        )?;
        Ok(Selection {
            key: self.group.key,
            group: self.number,
            material: self.material.0,
            vertex_range,
            method,
            sorted: self.group.needs_sorting,
            batches,
            candidates: candidates as u32,
            most_indices,
            can_tile: method != Method::Splat
                && self.group.key.blend == Some(Blend::PREMULTIPLIED)
                && self.group.key.queue >= Material::OPAQUE
                && self.sees_all_depth(),
        })
    }
}
