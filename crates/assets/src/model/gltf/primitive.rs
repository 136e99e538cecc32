//! A primitive's triangles.

use glam::{Vec2, Vec4, Vec4Swizzles};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

use super::accessors::Accessors;
use super::{Builder, material};
use crate::error::{Result, ensure};
use crate::{Mesh, limits};

/// Only the vertices that triangles use are kept. Points and lines give an empty mesh.
/// Joints and weights are as the file has them.
pub(super) fn read(
    primitive: &Primitive,
    has_skin: bool,
    accessors: &mut Accessors,
    builder: &mut Builder,
) -> Result<Mesh> {
    if primitive.morph_targets().len() > 0 {
        builder.ignore("morph targets");
    }
    if has_skin && primitive.get(&Semantic::Weights(1)).is_some() {
        builder.ignore("joints after a vertex's first four");
    }
    let count = primitive.get(&Semantic::Positions).map_or(0, |positions| positions.count());
    limits::check(count, limits::VERTICES, "vertices")?;
    let mut indices = triangle_list(primitive, count, accessors, builder)?;
    let used = renumber(&mut indices);
    let Some(&last) = used.last() else { return Ok(Mesh::default()) };
    ensure!((last as usize) < count, "index {last} is out of range for {count} vertices");

    if let Some(colors) = primitive.get(&Semantic::Colors(0)) {
        let is_fraction = colors.data_type() == DataType::F32 || colors.normalized();
        ensure!(is_fraction, "COLOR_0 holds integers that are not normalized");
    }
    let mut attribute = |semantic: Semantic, allowed: &[Dimensions]| -> Result<Vec<Vec4>> {
        let Some(accessor) = primitive.get(&semantic) else { return Ok(Vec::new()) };
        let (name, length) = (semantic.to_string(), accessor.count());
        ensure!(length == count, "{name} has {length} items, but POSITION has {count}");
        let vectors = accessors.vectors(&accessor, allowed)?;
        Ok(used.iter().map(|&vertex| vectors[vertex as usize]).collect())
    };
    let mut skin =
        |semantic| if has_skin { attribute(semantic, &[Dimensions::Vec4]) } else { Ok(Vec::new()) };
    let (joints, weights) = (skin(Semantic::Joints(0))?, skin(Semantic::Weights(0))?);
    let uv_set = material::uv_set(&primitive.material());
    let mut uvs = |set| -> Result<Vec<Vec2>> {
        Ok(attribute(Semantic::TexCoords(set), &[Dimensions::Vec2])?
            .iter()
            .map(|v| v.xy())
            .collect())
    };
    let (uvs, lightmap_uvs) = (uvs(uv_set)?, if uv_set == 1 { Vec::new() } else { uvs(1)? });
    Ok(Mesh {
        positions: attribute(Semantic::Positions, &[Dimensions::Vec3])?
            .iter()
            .map(|v| v.xyz())
            .collect(),
        normals: attribute(Semantic::Normals, &[Dimensions::Vec3])?
            .iter()
            .map(|v| v.xyz())
            .collect(),
        uvs,
        colors: attribute(Semantic::Colors(0), &[Dimensions::Vec3, Dimensions::Vec4])?,
        indices,
        lightmap_uvs,
        joints: joints.iter().map(|v| v.as_u16vec4().to_array()).collect(),
        weights,
    })
}

fn triangle_list(
    primitive: &Primitive,
    vertices: usize,
    accessors: &mut Accessors,
    builder: &mut Builder,
) -> Result<Vec<u32>> {
    let mut read_indices = || match primitive.indices() {
        Some(accessor) => {
            let per_triangle = if primitive.mode() == Mode::Triangles { 3 } else { 1 };
            limits::check(accessor.count() / per_triangle, limits::TRIANGLES, "triangles")?;
            accessors.indices(&accessor)
        }
        None => Ok((0..vertices as u32).collect()),
    };
    Ok(match primitive.mode() {
        Mode::Triangles => read_indices()?,
        Mode::TriangleStrip => {
            let strip = read_indices()?;
            let triangles =
                strip.windows(3).enumerate().map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]]);
            // Strips are joined end to end by repeating a vertex.
            triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten().collect()
        }
        Mode::TriangleFan => {
            let fan = read_indices()?;
            fan.windows(2).skip(1).flat_map(|edge| [edge[0], edge[1], fan[0]]).collect()
        }
        mode @ (Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) => {
            builder.ignore(if mode == Mode::Points { "points" } else { "lines" });
            Vec::new()
        }
    })
}

/// Returns the vertices that `indices` use, in order, and points `indices` into that list.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    // Most primitives use all of their vertices, and need no sort to show it.
    let count = indices.iter().max().map_or(0, |&last| last as usize + 1);
    if count <= indices.len() {
        let mut is_used = vec![false; count];
        indices.iter().for_each(|&index| is_used[index as usize] = true);
        if !is_used.contains(&false) {
            return (0..count as u32).collect();
        }
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    used
}
