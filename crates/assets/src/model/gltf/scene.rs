//! Flattens the node tree.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec4};
use gltf::accessor::Dimensions;
use gltf::json::Value;
use gltf::{Document, Mesh, Node};

use super::Builder;
use super::accessors::Accessors;
use crate::error::{Error, Result, ensure};
use crate::limits::{self, Budget};

/// The default scene, at each of the levels of detail that `MSFT_lod` gives it.
pub(super) struct Scene<'a> {
    document: &'a Document,
    /// For each node, the coarser ones that replace it, from the finest.
    substitutes: Vec<Vec<Node<'a>>>,
    placed: Budget,
    walked: Budget,
}

impl<'a> Scene<'a> {
    pub(super) fn new(document: &'a Document, builder: &mut Builder) -> Result<Self> {
        if document.scenes().len() > 1 {
            builder.ignore("scenes other than the default");
        }
        let substitutes = document.nodes().map(|node| substitutes(&node, document, builder));
        Ok(Self {
            document,
            substitutes: substitutes.collect::<Result<_>>()?,
            placed: Budget::new(limits::PLACEMENTS, "placed meshes"),
            walked: Budget::new(limits::PLACEMENTS, "nodes in levels of detail"),
        })
    }

    /// How many there are, with the full model.
    pub(super) fn levels(&self) -> usize {
        1 + self.substitutes.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Each mesh that a level shows, with every transform that it is shown under.
    pub(super) fn placements(
        &mut self,
        level: usize,
        accessors: &mut Accessors,
        builder: &mut Builder,
    ) -> Result<Vec<(Mesh<'a>, Vec<Mat4>)>> {
        let mut placements = BTreeMap::new();
        let mut visited = vec![false; self.document.nodes().len()];
        // A stack of our own, since a chain of nodes can be deeper than the thread's.
        let mut pending: Vec<_> =
            self.roots().into_iter().rev().map(|node| (node, Mat4::IDENTITY)).collect();
        while let Some((mut node, parent)) = pending.pop() {
            let index = node.index();
            if level == 0 {
                ensure!(!visited[index], "node {index} is in a cycle, or has two parents");
                visited[index] = true;
            } else {
                // A node with fewer levels than the scene stays at its last.
                node =
                    self.substitutes[index].iter().take(level).next_back().cloned().unwrap_or(node);
                // Nodes may share a substitute, so only this ends a cycle among substitutes.
                self.walked.spend(node.children().count())?;
            }

            let mut world = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
            let siblings_end = pending.len();
            pending.extend(node.children().map(|child| (child, world)));
            pending[siblings_end..].reverse();

            let Some(mesh) = node.mesh() else { continue };
            if node.skin().is_some() {
                // Only joints move a skinned mesh, and in the bind pose they leave it where it is.
                world = Mat4::IDENTITY;
                builder.ignore("skinning");
            }
            let instances = instances(&node, self.document, accessors, builder, &mut self.placed);
            let instances = instances.map_err(|e| e.at(format_args!("node {}", node.index())))?;
            let (_, transforms) = placements.entry(mesh.index()).or_insert((mesh, Vec::new()));
            transforms.extend(instances.into_iter().map(|instance| world * instance));
        }
        Ok(placements.into_values().collect())
    }

    /// Those of the default scene, or else of the first, or else all nodes that no other refers to.
    fn roots(&self) -> Vec<Node<'a>> {
        let document = self.document;
        if let Some(scene) = document.default_scene().or_else(|| document.scenes().next()) {
            return scene.nodes().collect();
        }
        let mut is_root = vec![true; document.nodes().len()];
        let children = document.nodes().flat_map(|node| node.children());
        for node in children.chain(self.substitutes.iter().flatten().cloned()) {
            is_root[node.index()] = false;
        }
        document.nodes().filter(|node| is_root[node.index()]).collect()
    }
}

fn substitutes<'a>(
    node: &Node,
    document: &'a Document,
    builder: &mut Builder,
) -> Result<Vec<Node<'a>>> {
    let ids = node.extension_value("MSFT_lod").and_then(|extension| extension["ids"].as_array());
    if ids.is_some_and(|ids| ids.len() > limits::LODS) {
        builder.ignore(format!("levels of detail after the first {}", limits::LODS));
    }
    let find = |id: &Value| {
        let found = as_index(id).and_then(|id| document.nodes().nth(id));
        found.ok_or_else(|| {
            Error::Invalid(format!("node {}: MSFT_lod names {id}, which is no node", node.index()))
        })
    };
    ids.into_iter().flatten().take(limits::LODS).map(find).collect()
}

fn as_index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// The transforms within the node that `EXT_mesh_gpu_instancing` gives, or just the identity.
fn instances(
    node: &Node,
    document: &Document,
    accessors: &mut Accessors,
    builder: &mut Builder,
    budget: &mut Budget,
) -> Result<Vec<Mat4>> {
    let extension = node.extension_value("EXT_mesh_gpu_instancing");
    let attributes = extension.and_then(|extension| extension["attributes"].as_object());
    let find_accessor = |index: &Value| document.accessors().nth(as_index(index)?);

    let mut count = None;
    let (mut translations, mut rotations, mut scales) = (None, None, None);
    for (name, index) in attributes.into_iter().flatten() {
        let accessor = find_accessor(index);
        let accessor = accessor
            .ok_or_else(|| Error::Invalid(format!("{name} is {index}, which is no accessor")))?;
        let (length, expected) = (accessor.count(), *count.get_or_insert(accessor.count()));
        ensure!(
            length == expected,
            "{name} has {length} instances, but another attribute has {expected}"
        );
        limits::check(length, limits::PLACEMENTS, "instances")?;
        match name.as_str() {
            "TRANSLATION" => {
                translations = Some(accessors.vectors(&accessor, &[Dimensions::Vec3])?)
            }
            "ROTATION" => rotations = Some(accessors.vectors(&accessor, &[Dimensions::Vec4])?),
            "SCALE" => scales = Some(accessors.vectors(&accessor, &[Dimensions::Vec3])?),
            _ => builder.ignore("custom instance attributes"),
        }
    }

    let count = count.unwrap_or(1);
    budget.spend(count)?;
    let transform = |instance: usize| {
        let get =
            |values: Option<&[Vec4]>, default| values.map_or(default, |values| values[instance]);
        Mat4::from_scale_rotation_translation(
            get(scales.as_deref(), Vec4::ONE).truncate(),
            // Rounding to bytes or shorts leaves a rotation off unit length.
            Quat::from_vec4(get(rotations.as_deref(), Vec4::W).normalize_or(Vec4::W)),
            get(translations.as_deref(), Vec4::ZERO).truncate(),
        )
    };
    Ok((0..count).map(transform).collect())
}
