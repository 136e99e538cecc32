//! One level's worth of simplification, by `meshopt`.

use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::charts::Charts;
use super::whole::Whole;
use crate::{MaterialData, Part};

/// Ways to simplify, from the one that keeps a model's look best to the one that nothing blocks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    /// Collapses edges, across hard edges too, but only along UV seams and borders between parts.
    KeepSeams,
    /// Collapses any edge, and drops small loose pieces.
    CrossSeams,
    /// Merges the vertices in each cell of a grid.
    Sloppy,
}

/// Floats for each vertex: a normal, a colour, a UV and a code for its skin.
const ATTRIBUTES: usize = 12;
const NORMAL_WEIGHT: f32 = 0.5;
/// UVs that point into a palette cover no area, and would otherwise weigh without limit.
const MOST_UV_WEIGHT: f32 = 100.0;

pub(super) struct Simplifier {
    whole: Whole,
    attributes: Vec<[f32; ATTRIBUTES]>,
    /// Whether each attribute differs between any two vertices. The others would only cost time.
    varies: [bool; ATTRIBUTES],
    seams: Vec<SimplifyVertex>,
    charts: Charts,
    uv_area: f32,
    is_crowded: bool,
}

impl Simplifier {
    /// The parts must be those of a valid model.
    pub(super) fn new(parts: &[Part], materials: &[MaterialData]) -> Self {
        let whole = Whole::join(parts);
        let mesh = &whole.mesh;
        let uv = |vertex: usize| mesh.uvs.get(vertex).copied().unwrap_or_default();
        let attributes = (0..).zip(&whole.owners).map(|(vertex, &owner)| {
            let tint = materials[parts[owner as usize].material].base_color;
            let color = tint * mesh.colors.get(vertex).unwrap_or(&Vec4::ONE);
            let (normal, uv) = (mesh.normals.get(vertex).unwrap_or(&Vec3::ZERO), uv(vertex));
            let skin = mesh
                .joints
                .get(vertex)
                .map_or(Vec3::ZERO, |&joints| skin_code(joints, mesh.weights[vertex]));
            [
                normal.x, normal.y, normal.z, color.x, color.y, color.z, color.w, uv.x, uv.y,
                skin.x, skin.y, skin.z,
            ]
            .map(|value| if value.is_finite() { value } else { 0.0 })
        });
        let uv_areas = mesh.indices.as_chunks().0.iter().map(|triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| uv(vertex as usize));
            f64::from((b - a).perp_dot(c - a).abs()) / 2.0
        });
        let attributes: Vec<[f32; ATTRIBUTES]> = attributes.collect();
        let varies = std::array::from_fn(|i| attributes.iter().any(|it| it[i] != attributes[0][i]));
        let uv_area = uv_areas.sum::<f64>() as f32;
        let places = mesh.places();
        let (seams, is_crowded) = (seams(&whole, &places), mesh.is_crowded(&places));
        let charts = Charts::new(&whole, &places);
        Self { whole, attributes, varies, seams, charts, uv_area, is_crowded }
    }

    /// Aims for `target` triangles. Also returns `meshopt`'s estimate of the error in model units,
    /// which counts a change of shading by the size of the patch that it covers. `parts` are those that
    /// this was made of. `None` if they are too crowded.
    pub(super) fn run(
        &self,
        parts: &[Part],
        method: Method,
        target: usize,
    ) -> Option<(Vec<Part>, f32)> {
        if self.is_crowded {
            return None;
        }
        let mesh = &self.whole.mesh;
        let (positions, index_count) = (mesh.adapter(), (3 * target).min(mesh.indices.len()));
        let mut error = 0.0;
        let indices = if method == Method::Sloppy {
            // It looks at no attribute, so nothing is known of the shading.
            error = f32::INFINITY;
            meshopt::simplify_sloppy(&mesh.indices, &positions, index_count, 1.0, None)
        } else {
            // With this weight, a slip of the texture counts as far as it moves over the surface.
            let uv_weight = (target as f32 / self.uv_area).sqrt().min(MOST_UV_WEIGHT);
            let mut weights = [1.0; ATTRIBUTES];
            weights[..3].fill(NORMAL_WEIGHT);
            weights[7..9].fill(uv_weight);
            let weights: [f32; ATTRIBUTES] =
                std::array::from_fn(|i| if self.varies[i] { weights[i] } else { 0.0 });

            let mut options = SimplifyOptions::Permissive
                | SimplifyOptions::ErrorAbsolute
                | SimplifyOptions::ErrorClamped;
            options.set(SimplifyOptions::Prune, method == Method::CrossSeams);
            let free = vec![SimplifyVertex::None; self.seams.len()];
            meshopt::simplify_with_attributes_and_locks(
                &mesh.indices,
                &positions,
                self.attributes.as_flattened(),
                &weights,
                size_of_val(&weights),
                if method == Method::KeepSeams { &self.seams } else { &free },
                index_count,
                f32::MAX,
                options,
                Some(&mut error),
            )
        };
        let looks = self.charts.looks(&self.whole, &indices);
        Some((self.whole.split(&indices, &looks, parts), error))
    }
}

/// Constant where a surface moves as one, and changing where it bends, so that vertices stay there.
fn skin_code(joints: [u16; 4], weights: Vec4) -> Vec3 {
    // Multiples of these steps spread evenly over the unit cube, so joints get codes far apart.
    const STEPS: Vec3 = Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5);
    let codes = joints.map(|joint| (STEPS * f32::from(joint)).fract());
    codes.into_iter().zip(weights.to_array()).map(|(code, weight)| code * weight).sum()
}

/// Marks the vertices that share a position with one of another part, or of other UVs or joints.
fn seams(Whole { mesh, owners, .. }: &Whole, places: &[u32]) -> Vec<SimplifyVertex> {
    let chart = |vertex| {
        (
            owners[vertex],
            mesh.uvs.get(vertex),
            mesh.lightmap_uvs.get(vertex),
            mesh.joints.get(vertex),
        )
    };
    let flag = |(vertex, first): (usize, u32)| {
        if chart(vertex) == chart(first as usize) {
            SimplifyVertex::None
        } else {
            SimplifyVertex::Protect
        }
    };
    places.iter().copied().enumerate().map(flag).collect()
}
