//! The node tree, as animation sees it.

use glam::{Affine3A, Mat4};
use gltf::{Document, Node};

use crate::error::{Result, ensure};

/// Every node of a file, whether or not its scene shows it.
#[derive(Default)]
pub(super) struct Skeleton {
    parents: Vec<Option<usize>>,
    /// Parents come before their children.
    order: Vec<usize>,
    /// Each node's transform within its parent, where no clip changes it.
    pub(super) locals: Vec<Affine3A>,
}

impl Skeleton {
    /// `substitutes` are the nodes that `MSFT_lod` puts in the place of each.
    pub(super) fn new(document: &Document, substitutes: &[Vec<Node>]) -> Result<Self> {
        let mut parents = vec![None; document.nodes().len()];
        for node in document.nodes() {
            for child in node.children().map(|child| child.index()) {
                let earlier = parents[child].replace(node.index());
                ensure!(earlier.is_none(), "node {child} has two parents");
            }
        }
        for (node, substitutes) in substitutes.iter().enumerate() {
            for substitute in substitutes.iter().map(Node::index) {
                parents[substitute] = parents[substitute].or(parents[node]);
            }
        }

        let (mut order, mut children) = (Vec::new(), vec![Vec::new(); parents.len()]);
        for (node, &parent) in parents.iter().enumerate() {
            parent.map_or(&mut order, |parent| &mut children[parent]).push(node);
        }
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            order.append(&mut children[node]);
            next += 1;
        }
        ensure!(order.len() == parents.len(), "the nodes form a cycle");
        let locals = document.nodes().map(|node| Affine3A::from_mat4(local(&node))).collect();
        Ok(Self { parents, order, locals })
    }

    /// Leaves only these nodes and their ancestors for [`Self::place`], and says which are left.
    pub(super) fn keep(&mut self, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut is_kept = vec![false; self.parents.len()];
        nodes.for_each(|node| is_kept[node] = true);
        for &node in self.order.iter().rev() {
            if let Some(parent) = self.parents[node] {
                is_kept[parent] |= is_kept[node];
            }
        }
        self.order.retain(|&node| is_kept[node]);
        is_kept
    }

    /// How many nodes [`Self::place`] works on.
    pub(super) fn len(&self) -> usize {
        self.order.len()
    }

    /// Turns transforms within parents into transforms within the scene.
    pub(super) fn place(&self, local: impl Fn(usize) -> Affine3A, worlds: &mut [Affine3A]) {
        for &node in &self.order {
            let parent = self.parents[node].map_or(Affine3A::IDENTITY, |parent| worlds[parent]);
            worlds[node] = parent * local(node);
        }
    }
}

/// A node's transform within its parent.
pub(super) fn local(node: &Node) -> Mat4 {
    Mat4::from_cols_array_2d(&node.transform().matrix())
}
