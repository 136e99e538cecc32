//! MTL material libraries.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::Vec3;
use rayon::prelude::*;

use super::Builder;
use super::statements::{Piece, Statement};
use super::texture_map::TextureMap;
use super::tidied::Tidied;
use crate::error::{Error, Result, in_file};
use crate::limits::{self, Budget};
use crate::{AlphaMode, Image, MaterialData, TextureRef, file};

/// Put before a map's keyword, so that `tobj` files it among those it does not know.
const UNREAD: &str = "unread:";

/// The materials of all of an OBJ file's libraries by name, each with its library's path.
#[derive(Default)]
pub(super) struct Libraries(HashMap<String, (PathBuf, tobj::Material)>);

impl Libraries {
    /// Reads the libraries that the `mtllib` statements in `pieces` name.
    pub(super) fn read(obj: &Path, pieces: &[Piece], builder: &mut Builder) -> Result<Self> {
        let (mut libraries, mut seen) = (Self::default(), HashSet::new());
        let is_list = |statement: &Statement| statement.keyword == "mtllib";
        // Pieces are gathered, not statements, whose number no limit has bounded yet.
        let naming: Vec<_> =
            pieces.par_iter().filter(|it| it.statements().any(|it| is_list(&it))).collect();
        let lists = naming.into_iter().flat_map(Piece::statements).filter(is_list);
        let mut budget = Budget::new(limits::LIBRARIES, "material libraries");
        let mut names = HashSet::new();
        for name in lists.flat_map(|it| library_names(it.rest)).filter(|&name| names.insert(name)) {
            budget.spend(1)?;
            let path = file::resolve(obj, name);
            if !path.is_file() {
                builder.ignore(format!("the missing material library `{name}`"));
            } else if seen.insert(path.clone()) {
                for material in in_file(&path, || parse(&file::text(&file::read(&path)?)))? {
                    libraries.0.entry(material.name.clone()).or_insert((path.clone(), material));
                }
            }
        }
        Ok(libraries)
    }

    pub(super) fn material(&self, name: &str, builder: &mut Builder) -> Result<MaterialData> {
        match self.0.get(name) {
            Some((path, material)) => in_file(path, || convert(material, path, builder)),
            None => {
                builder.ignore(format!("the undefined material `{name}`"));
                Ok(MaterialData { name: name.to_owned(), ..MaterialData::default() })
            }
        }
    }
}

/// Spaces part the names in a list, but also occur within a name.
fn library_names(list: &str) -> Vec<&str> {
    let words: Vec<_> = list.split_whitespace().collect();
    let is_library = |word: &&str| file::extension(word.as_ref()) == "mtl";
    if words.iter().all(is_library) { words } else { vec![list.trim_matches('"')] }
}

fn parse(text: &str) -> Result<Vec<tobj::Material>> {
    let mut tidied = Tidied::default();
    for statement in Piece::all_of(text).iter().flat_map(Piece::statements) {
        let values = statement.values();
        match (statement.keyword.to_ascii_lowercase().as_str(), values.clone().count()) {
            ("newmtl", _) => tidied.push(&statement, "newmtl", [statement.name().as_str()]),
            ("kd", 1 | 3..) => tidied.push(&statement, "Kd", values.cycle().take(3)),
            ("kd", _) => {
                return Err(statement.locate(Error::invalid("Kd needs one number or three")));
            }
            ("ke", 1 | 3..) => tidied.push(&statement, "Ke", values.cycle().take(3)),
            ("d", _) => tidied.push(&statement, "d", values.last()),
            ("tr", _) => tidied.push(&statement, "Tr", values.last()),
            ("ns", 1..) => tidied.push(&statement, "Ns", values),
            ("pr", 1..) => tidied.push(&statement, "Pr", values.take(1)),
            ("pm", 1..) => tidied.push(&statement, "Pm", values.take(1)),
            ("illum", _) => tidied.push(&statement, "illum", values),
            _ if statement.rest.is_empty() => {}
            ("map_kd", _) => tidied.push(&statement, "map_Kd", [statement.rest]),
            ("map_d", _) => tidied.push(&statement, "map_d", [statement.rest]),
            (map, _)
                if map.starts_with("map_")
                    || ["bump", "decal", "disp", "norm", "refl"].contains(&map) =>
            {
                tidied.push(&statement, &format!("{UNREAD}{}", statement.keyword), []);
            }
            _ => {}
        }
    }
    tidied.parse()
}

fn convert(
    material: &tobj::Material,
    library: &Path,
    builder: &mut Builder,
) -> Result<MaterialData> {
    let unread_maps = || material.unknown_param.keys().filter_map(|key| key.strip_prefix(UNREAD));
    for map in unread_maps() {
        builder.ignore(format!("`{map}` maps"));
    }
    let color_map = material.diffuse_texture.as_deref().map(TextureMap::parse).transpose()?;
    let alpha_map = material.dissolve_texture.as_deref().map(TextureMap::parse).transpose()?;
    // Naming the colour map again is how exporters say that its alpha counts.
    let color_has_alpha =
        color_map.as_ref().zip(alpha_map.as_ref()).is_some_and(|(a, b)| a.file == b.file);
    if alpha_map.is_some() && !color_has_alpha {
        builder.ignore("`map_d` maps");
    }

    let number =
        |key: &str| material.unknown_param.get(key)?.parse::<f32>().ok().filter(|n| n.is_finite());
    let opacity = material.dissolve.or(number("Tr").map(|value| 1.0 - value)).unwrap_or(1.0);
    let alpha = if opacity < 1.0 || color_has_alpha { AlphaMode::Blend } else { AlphaMode::Opaque };

    let mut color = material.diffuse.map_or(Vec3::ONE, Vec3::from);
    let mut texture = None;
    if let Some(map) = color_map {
        let path = file::resolve(library, map.file);
        if path.is_file() {
            let image = builder.image(path.clone(), alpha.into(), || Image::load(path))?;
            texture = Some(TextureRef { image, ..map.sampling });
        } else {
            builder.ignore(format!("the missing texture `{}`", map.file));
        }
        // The map is multiplied by Kd, but Maya writes black there to mean "see the map".
        if color == Vec3::ZERO {
            color = Vec3::ONE;
        }
    }
    // The inverse of what Blender writes, which spans the format's range of 0 to 1,000.
    let roughness = number("Pr")
        .or(material.shininess.map(|exponent| 1.0 - (exponent.max(0.0) / 1000.0).sqrt()));
    // Without the map that confines it, the whole surface would glow.
    let emissive =
        material.emissive.filter(|_| !unread_maps().any(|map| map.eq_ignore_ascii_case("map_Ke")));
    Ok(MaterialData {
        name: material.name.clone(),
        base_color: color.extend(opacity.clamp(0.0, 1.0)),
        texture,
        alpha,
        unlit: material.illumination_model == Some(0),
        metallic: number("Pm").unwrap_or(0.0).clamp(0.0, 1.0),
        roughness: roughness.unwrap_or(1.0).clamp(0.0, 1.0),
        emissive: emissive.map_or(Vec3::ZERO, Vec3::from).max(Vec3::ZERO),
        ..MaterialData::default()
    })
}
