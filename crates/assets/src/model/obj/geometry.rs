//! The vertices and faces of an OBJ file.
//!
//! They are read here, not by `tobj`, which would need a tidied copy and take three times as long.

use glam::{Vec2, Vec3};

use super::statements::{Statement, statements};
use super::{Builder, polygon};
use crate::error::{Error, Result, ensure};
use crate::limits::{self, Budget};
use crate::mesh::gather;
use crate::{Mesh, srgb};

/// In the order of a corner's `v/vt/vn`.
const LISTS: [&str; 3] = ["v", "vt", "vn"];
const ABSENT: u32 = u32::MAX;

/// An index from 0 into each of the [`LISTS`], or [`ABSENT`].
type Corner = [u32; 3];

#[derive(Default)]
struct Lists {
    positions: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// As written, up to the last position that has one.
    colors: Vec<Vec3>,
}

/// Faces in a row that share a material and have the same attributes.
struct Run {
    material: Option<String>,
    corners: Vec<Corner>,
    /// The number of corners of each face.
    faces: Vec<u32>,
}

/// Each run of faces, with its material's name.
pub(super) fn read(text: &str, builder: &mut Builder) -> Result<Vec<(Option<String>, Mesh)>> {
    // A face may name a vertex that comes after it.
    let mut totals = [0; 3];
    for statement in statements(text) {
        let list = LISTS.iter().position(|&list| list == statement.keyword);
        list.into_iter().for_each(|list| totals[list] += 1);
    }
    limits::check(totals[0], limits::VERTICES, "vertices")?;

    let triangles = Budget::new(limits::TRIANGLES, "triangles");
    let mut reader =
        Reader { lists: Lists::default(), totals, runs: Vec::new(), material: None, triangles };
    for statement in statements(text) {
        reader.read(&statement, builder).map_err(|error| statement.locate(error))?;
    }
    let Reader { mut lists, runs, .. } = reader;
    lists.decode_colors();
    runs.into_iter().map(|run| Ok((run.material.clone(), lists.mesh_of(&run)?))).collect()
}

struct Reader {
    lists: Lists,
    /// The lengths that the lists will have.
    totals: [usize; 3],
    runs: Vec<Run>,
    material: Option<String>,
    triangles: Budget,
}

impl Reader {
    fn read(&mut self, statement: &Statement, builder: &mut Builder) -> Result<()> {
        match statement.keyword {
            "v" => {
                let (values, count) = numbers(statement, 3)?;
                self.lists.positions.push(Vec3::from_slice(&values));
                // A fourth number is a weight. Colours are an unofficial addition.
                if count >= 6 {
                    self.lists.colors.resize(self.lists.positions.len() - 1, Vec3::INFINITY);
                    self.lists.colors.push(Vec3::from_slice(&values[3..]));
                }
                if count == 7 {
                    builder.ignore("vertex alpha");
                }
            }
            "vt" => {
                let ([u, v, ..], _) = numbers(statement, 1)?;
                // OBJ's origin is the bottom left.
                self.lists.uvs.push(Vec2::new(u, 1.0 - v));
            }
            "vn" => self.lists.normals.push(Vec3::from_slice(&numbers(statement, 3)?.0)),
            "f" => match statement.values().take(3).count() {
                0 => return Err(Error::invalid("a face has no corners")),
                1 => builder.ignore("points"),
                2 => builder.ignore("lines"),
                _ => self.face(statement)?,
            },
            "p" => builder.ignore("points"),
            "l" => builder.ignore("lines"),
            "usemtl" => self.material = Some(statement.name()),
            "curv" | "curv2" | "surf" => builder.ignore("free-form curves and surfaces"),
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, statement: &Statement) -> Result<()> {
        let attributes = |corner: &Corner| corner.map(|index| index != ABSENT);
        let corners = statement.values().take(limits::TRIANGLES + 3).map(|word| self.corner(word));
        let corners = corners.collect::<Result<Vec<_>>>()?;
        let first = attributes(&corners[0]);
        ensure!(
            corners.iter().all(|corner| attributes(corner) == first),
            "only some corners have a UV or a normal"
        );
        self.triangles.spend(corners.len() - 2)?;
        let (count, last) = (corners.len() as u32, self.runs.last_mut());
        match last
            .filter(|run| run.material == self.material && attributes(&run.corners[0]) == first)
        {
            Some(run) => {
                run.corners.extend(corners);
                run.faces.push(count);
            }
            None => {
                self.runs.push(Run { material: self.material.clone(), corners, faces: vec![count] })
            }
        }
        Ok(())
    }

    fn corner(&self, text: &str) -> Result<Corner> {
        let so_far = [self.lists.positions.len(), self.lists.uvs.len(), self.lists.normals.len()];
        let mut corner = [ABSENT; 3];
        for (list, word) in text.splitn(3, ['/']).enumerate().filter(|(_, word)| !word.is_empty()) {
            let index: isize = word
                .parse()
                .map_err(|_| Error::Invalid(format!("`{text:.80}` is no face corner")))?;
            // Exporters write indices into a list that they then leave out altogether.
            if list > 0 && self.totals[list] == 0 {
                continue;
            }
            let length = if index < 0 { so_far[list] } else { self.totals[list] };
            ensure!(
                (1..=length).contains(&index.unsigned_abs()),
                "index {index} is out of range for {length} `{}` lines",
                LISTS[list]
            );
            corner[list] = if index < 0 { length as isize + index } else { index - 1 } as u32;
        }
        ensure!(corner[0] != ABSENT, "the corner `{text:.80}` has no position");
        Ok(corner)
    }
}

/// A statement's first numbers, padded with zeros, and how many it has, which is at `least` so many.
fn numbers(statement: &Statement, least: usize) -> Result<([f32; 7], usize)> {
    let (mut values, mut count) = ([0.0; 7], 0);
    for (value, word) in values.iter_mut().zip(statement.values()) {
        *value = word.parse().map_err(|_| Error::Invalid(format!("`{word:.80}` is no number")))?;
        count += 1;
    }
    ensure!(count >= least, "`{}` has {count} numbers, but needs {least}", statement.keyword);
    Ok((values, count))
}

impl Lists {
    /// Makes them linear, from either 0 to 1 or 0 to 255. A position without one is white.
    fn decode_colors(&mut self) {
        if self.colors.is_empty() {
            return;
        }
        self.colors.resize(self.positions.len(), Vec3::INFINITY);
        let mut channels = self.colors.iter().flat_map(Vec3::to_array);
        let white = if channels.any(|value| (2.0..=255.0).contains(&value)) { 255.0 } else { 1.0 };
        for color in &mut self.colors {
            *color = (*color / white).min(Vec3::ONE).map(srgb::to_linear);
        }
    }

    fn mesh_of(&self, run: &Run) -> Result<Mesh> {
        let (count, numbers) = meshopt::generate_vertex_remap(&run.corners, None);
        let vertices = meshopt::remap_vertex_buffer(&run.corners, count, &numbers);
        let [positions, uvs, normals] =
            [0, 1, 2].map(|list| vertices.iter().map(|corner| corner[list]).collect::<Vec<_>>());
        let mut mesh = Mesh {
            positions: gather(&self.positions, &positions),
            uvs: gather(&self.uvs, &uvs),
            normals: gather(&self.normals, &normals),
            colors: gather(&self.colors, &positions)
                .iter()
                .map(|color| color.extend(1.0))
                .collect(),
            ..Mesh::default()
        };
        mesh.validate()?;
        let mut later = &numbers[..];
        for &corners in &run.faces {
            let face = later.split_off(..corners as usize).expect("a face's corners were added");
            polygon::triangulate(face, &mesh.positions, &mut mesh.indices)?;
        }
        Ok(mesh)
    }
}
