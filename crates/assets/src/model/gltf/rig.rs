//! One list of joints for a file's skins and moving nodes.

use std::collections::HashMap;

use glam::{Affine3A, Mat4, Vec4};
use gltf::{Document, Node, Skin};

use super::accessors::Accessors;
use super::clips::{self, Joint};
use super::skeleton::Skeleton;
use crate::error::{Error, Result, ensure};
use crate::{Animation, Mesh, limits};

/// What moves a mesh.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Still,
    /// A node that clips move, by its index in [`Rig::movers`].
    Rigid(usize),
    /// A skin, by its index in the file.
    Skin(usize),
}

/// What a file's joints come to.
pub(super) enum Motion {
    Clips(Animation),
    /// No clip moves them, so they can be applied once and for all.
    Pose(Vec<Affine3A>),
}

#[derive(Default)]
pub(super) struct Rig {
    skeleton: Skeleton,
    /// Each node's transform within the scene, where no clip moves it.
    at_rest: Vec<Affine3A>,
    is_animated: Vec<bool>,
    /// Each becomes a joint once a mesh is bound to it.
    movers: Vec<Joint>,
    /// From number 1, since joint 0 is the one that never moves.
    joints: Vec<Joint>,
    /// By node and the bits of the offset. Skins often share their joints.
    numbers: HashMap<(usize, [u32; 12]), u16>,
    /// For each skin in use, the transform that its meshes are stored under, and its joints' numbers.
    skins: HashMap<usize, (Mat4, Vec<u16>)>,
}

impl Rig {
    pub(super) fn new(document: &Document, substitutes: &[Vec<Node>]) -> Result<Self> {
        let mut rig = Self { is_animated: vec![false; document.nodes().len()], ..Self::default() };
        if document.skins().len() + document.animations().len() > 0 {
            rig.skeleton = Skeleton::new(document, substitutes)?;
            rig.at_rest = rig.skeleton.locals.clone();
            rig.skeleton.place(|node| rig.skeleton.locals[node], &mut rig.at_rest);
        }
        for channel in document.animations().flat_map(|animation| animation.channels()) {
            rig.is_animated[channel.target().node().index()] = true;
        }
        Ok(rig)
    }

    /// If clips move this node, binds what it holds to it, and adjusts where that is stored.
    pub(super) fn follow(&mut self, node: &Node, world: &mut Mat4, binding: &mut Binding) {
        if self.is_animated[node.index()] {
            let (stored, offset) = invertible(Affine3A::from_mat4(*world));
            (*world, *binding) = (stored.into(), Binding::Rigid(self.movers.len()));
            self.movers.push(Joint { node: node.index(), offset });
        }
    }

    /// The transform to store a skin's meshes under. They stay in their bind pose, but take the place
    /// and size that the first joint gives them, since the file's may be in other units.
    pub(super) fn use_skin(&mut self, skin: &Skin, accessors: &mut Accessors) -> Result<Mat4> {
        if let Some(&(stored, _)) = self.skins.get(&skin.index()) {
            return Ok(stored);
        }
        let nodes: Vec<usize> = skin.joints().map(|node| node.index()).collect();
        let count = nodes.len();
        limits::check(count, limits::JOINTS, "joints")?;
        let inverse_binds = match skin.inverse_bind_matrices() {
            Some(accessor) => accessors.matrices(&accessor)?,
            None => vec![Affine3A::IDENTITY; count],
        };
        let given = inverse_binds.len();
        ensure!(count > 0 && given >= count, "{given} inverse bind matrices for {count} joints");

        let (stored, unstore) = invertible(self.at_rest[nodes[0]] * inverse_binds[0]);
        let joints = nodes.into_iter().zip(inverse_binds);
        let numbers =
            joints.map(|(node, bind)| self.number(Joint { node, offset: bind * unstore }));
        let numbers = numbers.collect::<Result<_>>()?;
        self.skins.insert(skin.index(), (stored.into(), numbers));
        Ok(stored.into())
    }

    /// Points a mesh's joints into the one list. A skinned mesh comes with those of its skin.
    pub(super) fn bind(&mut self, mesh: &mut Mesh, binding: Binding) -> Result<()> {
        match binding {
            Binding::Still => {}
            Binding::Rigid(mover) => mesh.bind_rigidly(self.number(self.movers[mover])?),
            Binding::Skin(skin) => {
                let (_, numbers) = &self.skins[&skin];
                for (joints, weights) in mesh.joints.iter_mut().zip(&mut mesh.weights) {
                    for (joint, weight) in joints.iter_mut().zip(weights.to_array()) {
                        // Exporters leave anything in the slots that have no weight.
                        let number =
                            if weight == 0.0 { Some(&0) } else { numbers.get(usize::from(*joint)) };
                        *joint = *number.ok_or_else(|| {
                            let count = numbers.len();
                            Error::Invalid(format!(
                                "joint {joint} is used, but skin {skin} has {count}"
                            ))
                        })?;
                    }
                    let total = weights.element_sum();
                    *weights = if *weights == Vec4::ZERO { Vec4::X } else { *weights / total };
                }
            }
        }
        Ok(())
    }

    /// Nothing, if no mesh was bound to a joint.
    pub(super) fn finish(
        self,
        document: &Document,
        accessors: &mut Accessors,
    ) -> Result<Option<Motion>> {
        if self.joints.is_empty() {
            return Ok(None);
        }
        let clips = clips::bake(document, self.skeleton, &self.joints, accessors)?;
        Ok(Some(if clips.is_empty() {
            Motion::Pose(clips::pose(&self.joints, &self.at_rest).collect())
        } else {
            Motion::Clips(Animation { joints: 1 + self.joints.len() as u32, clips })
        }))
    }

    fn number(&mut self, joint: Joint) -> Result<u16> {
        let key = (joint.node, joint.offset.to_cols_array().map(f32::to_bits));
        let number = *self.numbers.entry(key).or_insert_with(|| {
            self.joints.push(joint);
            self.joints.len() as u16
        });
        limits::check(1 + self.joints.len(), limits::JOINTS, "joints")?;
        Ok(number)
    }
}

/// A transform and its inverse. Vertices that are stored squashed flat could never be restored, so a
/// transform without an inverse gives way to the identity.
fn invertible(transform: Affine3A) -> (Affine3A, Affine3A) {
    if transform.matrix3.determinant().is_normal() {
        (transform, transform.inverse())
    } else {
        (Affine3A::IDENTITY, Affine3A::IDENTITY)
    }
}
