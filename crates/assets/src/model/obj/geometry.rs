//! The vertices and faces of an OBJ file.

use glam::{Vec2, Vec3};

use super::statements::{Statement, Tidied, statements};
use super::{Builder, polygon};
use crate::error::{Error, Result, ensure};
use crate::{Mesh, limits, srgb};

/// In the order of a corner's `v/vt/vn`.
const LISTS: [&str; 3] = ["v", "vt", "vn"];

/// Each run of faces that share a material and have the same attributes, with the material's name.
pub(super) fn read(text: &str, builder: &mut Builder) -> Result<Vec<(Option<String>, Mesh)>> {
    let (tidied, materials) = tidy(text, builder)?;
    let options = tobj::LoadOptions { single_index: true, ..Default::default() };
    let no_materials = |_: &_| Ok(Default::default());
    let (runs, _) = tidied.parse(|reader| tobj::load_obj_buf(reader, &options, no_materials))?;

    // Colours are an unofficial addition, written from 0 to 1 or from 0 to 255.
    let mut channels = runs.iter().flat_map(|run| &run.mesh.vertex_color);
    let is_bytes = channels.any(|value| (2.0..=255.0).contains(value));
    let white = if is_bytes { 255.0 } else { 1.0 };
    materials
        .into_iter()
        .zip(runs)
        .map(|(material, run)| Ok((material, convert(run.mesh, white)?)))
        .collect()
}

/// Also gives the material of each group in the result.
fn tidy(text: &str, builder: &mut Builder) -> Result<(Tidied, Vec<Option<String>>)> {
    let list_of = |statement: &Statement| LISTS.iter().position(|&list| list == statement.keyword);
    let (mut totals, mut has_colors) = ([0; 3], false);
    for statement in statements(text) {
        let Some(list) = list_of(&statement) else { continue };
        totals[list] += 1;
        has_colors |= list == 0 && statement.values().count() >= 6;
    }
    limits::check(totals[0], limits::VERTICES, "vertices")?;

    let (mut tidied, mut materials) = (Tidied::default(), Vec::new());
    let (mut so_far, mut material, mut run_attributes) = ([0; 3], None, None);
    let mut triangles = limits::Budget::new(limits::TRIANGLES, "triangles");
    for statement in statements(text) {
        let values = statement.values();
        if let Some(list) = list_of(&statement) {
            so_far[list] += 1;
        }
        match (statement.keyword, values.clone().count()) {
            // `tobj` keeps colours in a list of their own, so all vertices need one or none. This
            // one is clamped to white on either scale.
            ("v", 3) if has_colors => tidied.push(&statement, "v", values.chain(["inf"; 3])),
            ("v", 4) if has_colors => {
                return Err(statement.locate(Error::invalid("a weight among colours")));
            }
            ("v", 7) => {
                builder.ignore("vertex alpha");
                tidied.push(&statement, "v", values.take(6));
            }
            ("vt", 1) => tidied.push(&statement, "vt", values.chain(["0"])),
            ("v" | "vt" | "vn", _) => tidied.push(&statement, statement.keyword, values),
            ("p", _) | ("f", 1) => builder.ignore("points"),
            ("l", _) | ("f", 2) => builder.ignore("lines"),
            ("f", corners) => {
                triangles.spend(corners.saturating_sub(2))?;
                let attributes = face_attributes(values.clone(), so_far, totals);
                let attributes = attributes.map_err(|error| statement.locate(error))?;
                // Within a group, `tobj` needs every face to have the same attributes.
                if run_attributes.replace(attributes) != Some(attributes) {
                    tidied.push(&statement, "g", []);
                    materials.push(material.clone());
                }
                tidied.push(&statement, "f", values);
            }
            ("usemtl", _) => (material, run_attributes) = (Some(statement.name()), None),
            ("curv" | "curv2" | "surf", _) => builder.ignore("free-form curves and surfaces"),
            _ => {}
        }
    }
    Ok((tidied, materials))
}

/// Which of the lists a face uses, after checking its indices against their lengths.
fn face_attributes<'a>(
    corners: impl Iterator<Item = &'a str>,
    so_far: [usize; 3],
    totals: [usize; 3],
) -> Result<[bool; 3]> {
    let mut face = None;
    for corner in corners {
        let mut attributes = [false; 3];
        for (list, word) in corner.splitn(3, '/').enumerate().filter(|(_, word)| !word.is_empty()) {
            let index: isize = word
                .parse()
                .map_err(|_| Error::Invalid(format!("`{corner:.80}` is no face corner")))?;
            // Exporters write indices into a list that they then leave out altogether.
            attributes[list] = list == 0 || totals[list] > 0;
            let (name, length) = (LISTS[list], if index < 0 { so_far[list] } else { totals[list] });
            let in_range = (1..=length).contains(&index.unsigned_abs());
            ensure!(
                in_range || !attributes[list],
                "index {index} is out of range for {length} `{name}` lines"
            );
        }
        ensure!(attributes[0], "the corner `{corner:.80}` has no position");
        ensure!(
            *face.get_or_insert(attributes) == attributes,
            "only some corners have a UV or a normal"
        );
    }
    face.ok_or_else(|| Error::invalid("a face has no corners"))
}

fn convert(run: tobj::Mesh, white: f32) -> Result<Mesh> {
    let vectors = |values: &[f32]| values.chunks_exact(3).map(Vec3::from_slice).collect::<Vec<_>>();
    let linear = |color: Vec3| (color / white).min(Vec3::ONE).map(srgb::to_linear).extend(1.0);
    let mut mesh = Mesh {
        positions: vectors(&run.positions),
        normals: vectors(&run.normals),
        // OBJ's origin is the bottom left.
        uvs: run.texcoords.chunks_exact(2).map(|uv| Vec2::new(uv[0], 1.0 - uv[1])).collect(),
        colors: vectors(&run.vertex_color).into_iter().map(linear).collect(),
        ..Mesh::default()
    };
    mesh.validate()?;

    // There are no arities where every face is a triangle.
    let mut corners = &run.indices[..];
    for arity in run.face_arities {
        let (face, later) = corners.split_at(arity as usize);
        polygon::triangulate(face, &mesh.positions, &mut mesh.indices)?;
        corners = later;
    }
    mesh.indices.extend(corners);
    Ok(mesh)
}
