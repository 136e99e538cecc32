//! The vertices and faces of an OBJ file.
//!
//! They are read here, not by `tobj`, which would need a tidied copy and take three times as long.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::statements::{Piece, Statement};
use super::{Builder, Material, polygon};
use crate::error::{Error, Result, ensure};
use crate::limits::{self, Budget};
use crate::mesh::gather;
use crate::{Mesh, srgb};

/// In the order of a corner's `v/vt/vn`.
const LISTS: [&str; 3] = ["v", "vt", "vn"];
const ABSENT: u32 = u32::MAX;
/// Read between two checks of the limit on triangles.
const PIECES_IN_A_ROUND: usize = 64;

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
    material: Material,
    corners: Vec<Corner>,
    /// The number of corners of each face.
    faces: Vec<u32>,
}

impl Run {
    fn takes(&self, material: &Material, corner: &Corner) -> bool {
        self.material == *material && attributes(&self.corners[0]) == attributes(corner)
    }
}

fn attributes(corner: &Corner) -> [bool; 3] {
    corner.map(|index| index != ABSENT)
}

/// Each run of faces, with its material's name.
pub(super) fn read(pieces: &[Piece], builder: &mut Builder) -> Result<Vec<(Material, Mesh)>> {
    let surveys: Vec<_> = pieces.par_iter().map(State::after).collect();
    let mut end = State::default();
    let advance = |next: State| {
        let lengths = [0, 1, 2].map(|list| end.lengths[list] + next.lengths[list]);
        let material = next.material.or_else(|| end.material.clone());
        std::mem::replace(&mut end, State { lengths, material })
    };
    let starts = Vec::from_iter(pieces.iter().zip(surveys.into_iter().map(advance)));
    // A face may name a vertex that comes after it.
    let totals = end.lengths;
    limits::check(totals[0], limits::VERTICES, "vertices")?;

    let (mut lists, mut runs) = (Lists::default(), Vec::<Run>::new());
    let mut triangles = Budget::new(limits::TRIANGLES, "triangles");
    for round in starts.chunks(PIECES_IN_A_ROUND) {
        let read = |(piece, start): &(&Piece, State)| Reader::of(piece, start.clone(), totals);
        for reader in round.par_iter().map(read).collect::<Vec<_>>() {
            let reader = reader?;
            triangles.spend(reader.triangles)?;
            reader.ignored.into_iter().for_each(|feature| builder.ignore(feature));
            lists.append(reader.lists);
            for run in reader.runs {
                match runs.last_mut().filter(|last| last.takes(&run.material, &run.corners[0])) {
                    Some(last) => {
                        last.corners.extend(run.corners);
                        last.faces.extend(run.faces);
                    }
                    None => runs.push(run),
                }
            }
        }
    }
    lists.decode_colors();
    let meshes: Vec<_> = runs.par_iter().map(|run| lists.mesh_of(run)).collect();
    runs.into_iter().zip(meshes).map(|(run, mesh)| Ok((run.material, mesh?))).collect()
}

/// What earlier statements leave for later ones.
#[derive(Clone, Default)]
struct State {
    /// Of the [`LISTS`].
    lengths: [usize; 3],
    material: Material,
}

impl State {
    /// As if `piece` were the first.
    fn after(piece: &Piece) -> Self {
        let mut state = Self::default();
        piece.statements().for_each(|statement| state.note(&statement));
        state
    }

    fn note(&mut self, statement: &Statement) {
        if let Some(list) = LISTS.iter().position(|&list| list == statement.keyword) {
            self.lengths[list] += 1;
        } else if statement.keyword == "usemtl" {
            self.material = Some(statement.name().into());
        }
    }
}

/// Reads one piece.
#[derive(Default)]
struct Reader {
    state: State,
    /// The lengths that the whole file's lists will have.
    totals: [usize; 3],
    lists: Lists,
    runs: Vec<Run>,
    triangles: usize,
    ignored: BTreeSet<&'static str>,
}

impl Reader {
    fn of(piece: &Piece, state: State, totals: [usize; 3]) -> Result<Self> {
        let mut reader = Self { state, totals, ..Self::default() };
        for statement in piece.statements() {
            reader.state.note(&statement);
            reader.read(&statement).map_err(|error| statement.locate(error))?;
        }
        Ok(reader)
    }

    fn ignore(&mut self, feature: &'static str) {
        self.ignored.insert(feature);
    }

    fn read(&mut self, statement: &Statement) -> Result<()> {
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
                    self.ignore("vertex alpha");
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
                1 => self.ignore("points"),
                2 => self.ignore("lines"),
                _ => self.face(statement)?,
            },
            "p" => self.ignore("points"),
            "l" => self.ignore("lines"),
            "curv" | "curv2" | "surf" => self.ignore("free-form curves and surfaces"),
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, statement: &Statement) -> Result<()> {
        let corners = statement.values().take(limits::TRIANGLES + 3).map(|word| self.corner(word));
        let corners = corners.collect::<Result<Vec<_>>>()?;
        let first = attributes(&corners[0]);
        ensure!(
            corners.iter().all(|corner| attributes(corner) == first),
            "only some corners have a UV or a normal"
        );
        self.triangles += corners.len() - 2;
        limits::check(self.triangles, limits::TRIANGLES, "triangles")?;
        let (count, material) = (corners.len() as u32, &self.state.material);
        match self.runs.last_mut().filter(|run| run.takes(material, &corners[0])) {
            Some(run) => {
                run.corners.extend(corners);
                run.faces.push(count);
            }
            None => self.runs.push(Run { material: material.clone(), corners, faces: vec![count] }),
        }
        Ok(())
    }

    fn corner(&self, text: &str) -> Result<Corner> {
        let mut corner = [ABSENT; 3];
        for (list, word) in text.splitn(3, ['/']).enumerate().filter(|(_, word)| !word.is_empty()) {
            let index: isize = word
                .parse()
                .map_err(|_| Error::Invalid(format!("`{text:.80}` is no face corner")))?;
            // Exporters write indices into a list that they then leave out altogether.
            if list > 0 && self.totals[list] == 0 {
                continue;
            }
            let length = if index < 0 { self.state.lengths[list] } else { self.totals[list] };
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
    fn append(&mut self, later: Self) {
        if !later.colors.is_empty() {
            self.colors.resize(self.positions.len(), Vec3::INFINITY);
            self.colors.extend(later.colors);
        }
        self.positions.extend(later.positions);
        self.uvs.extend(later.uvs);
        self.normals.extend(later.normals);
    }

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
