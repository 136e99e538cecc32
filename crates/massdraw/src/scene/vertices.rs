//! Packs vertex attributes at the precision that they need. `fetchVertex` in
//! `shaders/massdraw/lib/geometry.glsl` unpacks them.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use half::f16;

use crate::Mesh;
use crate::tables::{self, Part};

/// A mesh's attributes other than position, interleaved.
pub(super) struct Attributes {
    pub flags: u32,
    pub words_per_vertex: u32,
    pub words: Vec<u32>,
}

pub(super) fn pack(mesh: &Mesh) -> Attributes {
    // Sixteen bits are within a 32nd of a texel of a 4096-texel texture.
    let short_uvs =
        mesh.uvs.iter().all(|uv| uv.cmpge(Vec2::ZERO).all() && uv.cmple(Vec2::ONE).all());
    let colored = mesh.colors.iter().any(|&color| color != Vec4::ONE);
    let mut words = Vec::new();
    for vertex in 0..mesh.positions.len() {
        words.extend(mesh.normals.get(vertex).map(|&normal| pack_normal(normal)));
        match mesh.uvs.get(vertex) {
            Some(&uv) if short_uvs => words.push(pack_unit(uv)),
            Some(uv) => words.extend(uv.to_array().map(f32::to_bits)),
            None => {}
        }
        if colored {
            let [red, green, blue, alpha] =
                mesh.colors[vertex].to_array().map(|it| f16::from_f32(it).to_bits());
            words.extend([pair([red, green]), pair([blue, alpha])]);
        }
        words.extend(mesh.lightmap_uvs.get(vertex).map(|&uv| pack_unit(uv)));
        if let Some((&[a, b, c, d], weights)) =
            mesh.joints.get(vertex).zip(mesh.weights.get(vertex))
        {
            words.extend([
                pair([a, b]),
                pair([c, d]),
                pack_unit(weights.xy()),
                pack_unit(weights.zw()),
            ]);
        }
    }
    let flags = tables::flags(&[
        (Part::HAS_NORMAL, !mesh.normals.is_empty()),
        (Part::HAS_SHORT_UV, !mesh.uvs.is_empty() && short_uvs),
        (Part::HAS_FLOAT_UV, !short_uvs),
        (Part::HAS_COLOR, colored),
        (Part::HAS_LIGHTMAP_UV, !mesh.lightmap_uvs.is_empty()),
        (Part::HAS_JOINTS, !mesh.joints.is_empty()),
    ]);
    Attributes { flags, words_per_vertex: (words.len() / mesh.positions.len()) as u32, words }
}

fn pair([low, high]: [u16; 2]) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

/// Two numbers in 0..1.
fn pack_unit(numbers: Vec2) -> u32 {
    pair(numbers.to_array().map(|it| (it * 65535.0).round() as u16))
}

/// Projects onto an octahedron, whose lower half is folded over the corners of the square.
fn pack_normal(normal: Vec3) -> u32 {
    let on_faces = normal / normal.abs().element_sum();
    let flat = on_faces.truncate();
    let folded = if on_faces.z < 0.0 {
        (1.0 - Vec2::new(flat.y, flat.x).abs()).copysign(flat)
    } else {
        flat
    };
    pair(folded.to_array().map(|it| (it * 32767.0).round() as i16 as u16))
}
