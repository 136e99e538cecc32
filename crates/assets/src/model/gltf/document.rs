//! Parses and validates the JSON, so that the `gltf` crate's accessors cannot panic on it.

use gltf::json::validation::{self, Checked, Validate};
use gltf::json::{self, Root, Value};
use gltf::{Document, Glb, Gltf, Semantic};

use super::Builder;
use crate::error::{Error, Result, ensure};
use crate::file;

const EXTENSIONS: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "MSFT_lod",
];

pub(super) fn parse(bytes: &[u8], builder: &mut Builder) -> Result<Gltf> {
    let (text, blob) = split_container(bytes)?;
    let mut value: Value = json::deserialize::from_str(&text).map_err(Error::invalid)?;
    check_features(&value, builder)?;
    adapt_to_library(&mut value, builder);
    respell_integers(&mut value);
    let mut root: Root = serde_path_to_error::deserialize(value).map_err(Error::invalid)?;
    // The library would refuse those that we read ourselves.
    root.extensions_required.clear();
    prune_primitives(&mut root, builder)?;
    validate(&root)?;
    Ok(Gltf { document: Document::from_json_without_validation(root), blob })
}

/// The JSON, and a GLB's binary chunk.
fn split_container(bytes: &[u8]) -> Result<(String, Option<Vec<u8>>)> {
    let Some(&[b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d]) = bytes.first_chunk() else {
        return Ok((file::text(bytes).into_owned(), None));
    };
    let (declared, actual) = (u32::from_le_bytes([a, b, c, d]) as usize, bytes.len());
    ensure!(
        (12..=actual).contains(&declared),
        "the GLB header gives {declared} bytes, but there are {actual}"
    );
    let glb = Glb::from_slice(&bytes[..declared]).map_err(Error::invalid)?;
    // The specification pads with spaces, but some exporters use zeros.
    let text = file::text(&glb.json).trim_end_matches('\0').to_owned();
    Ok((text, glb.bin.map(Into::into)))
}

fn check_features(root: &Value, builder: &mut Builder) -> Result<()> {
    let version = root["asset"]["version"].as_str();
    let version = version.ok_or_else(|| Error::invalid("not glTF: there is no asset.version"))?;
    if !version.starts_with("2.") {
        return Err(Error::Unsupported(format!("glTF {version}")));
    }
    let lacking = |list: &str| {
        let names = root[list].as_array().into_iter().flatten().filter_map(Value::as_str);
        names.filter(|name| !EXTENSIONS.contains(name)).collect::<Vec<_>>()
    };
    let required = lacking("extensionsRequired");
    if !required.is_empty() {
        return Err(Error::Unsupported(format!(
            "the required extension {}",
            required.join(" and ")
        )));
    }
    lacking("extensionsUsed").into_iter().for_each(|name| builder.ignore(name));
    Ok(())
}

/// The library cannot parse a scene without nodes or an animation without a target node, although
/// both are valid. Only the channels that move nodes are kept.
fn adapt_to_library(root: &mut Value, builder: &mut Builder) {
    let scenes = root.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    let Some(animations) = root.get_mut("animations").and_then(Value::as_array_mut) else { return };
    animations.retain_mut(|animation| {
        let Some(channels) = animation.get_mut("channels").and_then(Value::as_array_mut) else {
            return true;
        };
        channels.retain(|channel| {
            let (node, path) = (&channel["target"]["node"], channel["target"]["path"].as_str());
            let moves_node =
                !node.is_null() && matches!(path, Some("translation" | "rotation" | "scale"));
            if !moves_node {
                builder.ignore(if path == Some("weights") {
                    "morph targets"
                } else {
                    "animated properties other than transforms"
                });
            }
            moves_node
        });
        !channels.is_empty()
    });
}

/// glTF lets an integer be written as `3.0`, which the library refuses. The JSON parser has already
/// limited the depth.
fn respell_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(respell_integers),
        Value::Object(fields) => fields.values_mut().for_each(respell_integers),
        _ => {
            if let Some(number) =
                value.as_f64().filter(|&number| f64::from(number as u32) == number)
            {
                *value = (number as u32).into();
            }
        }
    }
}

/// Removes more that is valid but that the library refuses.
fn prune_primitives(root: &mut Root, builder: &mut Builder) -> Result<()> {
    let accessors = root.accessors.len();
    for (mesh_index, mesh) in root.meshes.iter_mut().enumerate() {
        let position = Checked::Valid(Semantic::Positions);
        for primitive in &mut mesh.primitives {
            if primitive.attributes.remove(&Checked::Invalid).is_some() {
                builder.ignore("custom vertex attributes");
            }
            match primitive.attributes.get(&position).map(|index| index.value()) {
                // The library's validation follows this index before checking it.
                Some(index) => {
                    ensure!(
                        index < accessors,
                        "mesh {mesh_index} uses accessor {index}, but there are {accessors}"
                    );
                }
                None => builder.ignore("primitives without positions"),
            }
        }
        mesh.primitives.retain(|primitive| primitive.attributes.contains_key(&position));
    }
    Ok(())
}

fn validate(root: &Root) -> Result<()> {
    // Bounds are worked out from the positions, and glTF lets the other two be left out.
    const OPTIONAL: [&str; 4] = [".min", ".max", ".bufferView", ".source"];
    let mut first_fault = None;
    root.validate(root, json::Path::new, &mut |path, error| {
        let path = path();
        let is_optional = OPTIONAL.iter().any(|field| path.as_str().ends_with(field));
        if !(is_optional && error == validation::Error::Missing) {
            first_fault.get_or_insert_with(|| Error::Invalid(format!("{path}: {error}")));
        }
    });
    // The library does not check these.
    for (index, animation) in root.animations.iter().enumerate() {
        for node in animation.channels.iter().map(|channel| channel.target.node.value()) {
            let nodes = root.nodes.len();
            ensure!(node < nodes, "animation {index} moves node {node}, but there are {nodes}");
        }
    }
    first_fault.map_or(Ok(()), Err)
}
