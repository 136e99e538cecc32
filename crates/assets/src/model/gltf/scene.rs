//! Flattens the node tree.

use std::collections::BTreeMap;

use glam::{Mat4, Vec4};
use gltf::accessor::Dimensions;
use gltf::json::Value;
use gltf::{Document, Mesh, Node};

use super::Builder;
use super::accessors::Accessors;
use super::channel::as_rotation;
use super::rig::{Binding, Rig};
use super::skeleton::local;
use crate::error::{Error, Result, ensure};
use crate::limits::{self, Budget};

/// A mesh, with every transform that it is stored under for one binding.
pub(super) struct Placement<'a> {
    pub(super) mesh: Mesh<'a>,
    pub(super) binding: Binding,
    pub(super) transforms: Vec<Mat4>,
}

/// The default scene, at each of the levels of detail that `MSFT_lod` gives it.
pub(super) struct Scene<'a> {
    document: &'a Document,
    /// For each node, the coarser ones that replace it, from the finest.
    substitutes: Vec<Vec<Node<'a>>>,
    pub(super) rig: Rig,
    placed: Budget,
    walked: Budget,
}

impl<'a> Scene<'a> {
    pub(super) fn new(document: &'a Document, builder: &mut Builder) -> Result<Self> {
        if document.scenes().len() > 1 {
            builder.ignore("scenes other than the default");
        }
        let substitutes = document.nodes().map(|node| substitutes(&node, document, builder));
        let substitutes = substitutes.collect::<Result<Vec<_>>>()?;
        Ok(Self {
            document,
            rig: Rig::new(document, &substitutes)?,
            substitutes,
            placed: Budget::new(limits::PLACEMENTS, "placed meshes"),
            walked: Budget::new(limits::PLACEMENTS, "nodes in levels of detail"),
        })
    }

    /// How many there are, with the full model.
    pub(super) fn levels(&self) -> usize {
        1 + self.substitutes.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// What a level shows.
    pub(super) fn placements(
        &mut self,
        level: usize,
        accessors: &mut Accessors,
        builder: &mut Builder,
    ) -> Result<Vec<Placement<'a>>> {
        let mut placements = BTreeMap::new();
        let mut visited = vec![false; self.document.nodes().len()];
        // A stack of our own, since a chain of nodes can be deeper than the thread's.
        let mut pending: Vec<_> = self
            .roots()
            .into_iter()
            .rev()
            .map(|node| (node, Mat4::IDENTITY, Binding::Still))
            .collect();
        while let Some((mut node, parent, mut binding)) = pending.pop() {
            let index = node.index();
            ensure!(level > 0 || !visited[index], "node {index} is in a cycle, or has two parents");
            visited[index] = true;
            let mut world = parent * local(&node);
            self.rig.follow(&node, &mut world, &mut binding);
            // A node with fewer levels than the scene stays at its last.
            if let Some(substitute) = self.substitutes[index].iter().take(level).next_back() {
                node = substitute.clone();
                world = parent * local(&node);
                self.rig.follow(&node, &mut world, &mut binding);
            }
            if level > 0 {
                // Nodes may share a substitute, so only this ends a cycle among substitutes.
                self.walked.spend(node.children().count())?;
            }

            let siblings_end = pending.len();
            pending.extend(node.children().map(|child| (child, world, binding)));
            pending[siblings_end..].reverse();

            let Some(mesh) = node.mesh() else { continue };
            if let Some(skin) = node.skin() {
                // Only joints move a skinned mesh: its own node's transform does not count.
                let stored = self.rig.use_skin(&skin, accessors);
                world = stored.map_err(|error| error.at(format_args!("skin {}", skin.index())))?;
                binding = Binding::Skin(skin.index());
            }
            let instances = instances(&node, self.document, accessors, builder, &mut self.placed);
            let instances = instances.map_err(|e| e.at(format_args!("node {}", node.index())))?;
            let key = (mesh.index(), binding);
            let placement = placements.entry(key).or_insert(Placement {
                mesh,
                binding,
                transforms: Vec::new(),
            });
            placement.transforms.extend(instances.into_iter().map(|instance| world * instance));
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
            as_rotation(get(rotations.as_deref(), Vec4::W)),
            get(translations.as_deref(), Vec4::ZERO).truncate(),
        )
    };
    Ok((0..count).map(transform).collect())
}
