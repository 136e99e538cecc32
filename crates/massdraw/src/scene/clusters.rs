//! Gathers still batches into clusters of neighbours, which are culled before their instances.
//!
//! Finding a moving cluster's bounds costs as much as culling its instances, so a batch that
//! moves has no clusters, and gets them back by itself once it has come to rest. A few edits from
//! the CPU only refit the clusters that they touch.

use gpgpu::primitives::Count;
use massdraw_device::Ticket;
use rustc_hash::FxHashMap;

use super::batch::{BatchEntry, Contents};
use super::{Plan, Ready};
use crate::programs::BuiltIn;
use crate::table::address;
use crate::tables::{self, CLUSTER};
use crate::{BatchId, Buffer, Commands, Facing, Field, Order, Result, Scene};

/// A smaller batch is culled faster than its clusters are made.
const LEAST_INSTANCES: u32 = 16 * CLUSTER;
/// How many renders a batch that has changed must rest before it is gathered again.
const RESTING_RENDERS: u32 = 8;

/// Whether a batch is of a size and kind that can have clusters.
pub(super) fn suit(entry: &BatchEntry) -> bool {
    matches!(entry.contents, Contents::Stored(..))
        && entry.source().len >= LEAST_INSTANCES
        && entry.settings.order == Order::ByDepth
        && !matches!(entry.settings.facing, Facing::Point(_))
}

pub(super) struct Built {
    /// The batch's indices, cluster by cluster.
    pub order: Buffer<u32>,
    pub boxes: Buffer<u32>,
    /// Per instance, its cluster.
    homes: Buffer<u32>,
    /// How many edits it has followed. Each can stretch a cluster.
    refitted: usize,
    /// The commands that fill them, until they are known to have run.
    pending: Option<Ticket>,
}

/// What a member's clusters need. While they wait for a refit they are not in their state, so
/// that an error loses them instead of leaving them stale.
pub(super) enum Due {
    Gathering,
    Refit(Built, Vec<u32>),
}

struct State {
    /// Everything that the bounds depend on, when last seen.
    stamp: [u64; 3],
    rested: u32,
    built: Option<Built>,
}

#[derive(Default)]
pub(super) struct Clusters(FxHashMap<BatchId, State>);

impl Clusters {
    pub fn built(&self, batch: BatchId) -> Option<&Built> {
        self.0.get(&batch)?.built.as_ref()
    }

    pub fn retain(&mut self, keep: impl Fn(BatchId) -> bool) {
        self.0.retain(|&batch, _| keep(batch));
    }

    /// Drops the clusters that may be out of date. Returns whether there were any, and what is due
    /// for which members.
    pub fn review(
        &mut self,
        scene: &Scene,
        plan: &Plan,
        commands: &Commands,
    ) -> (bool, Vec<(usize, Due)>) {
        let (mut dropped, mut due) = (false, Vec::new());
        for &member in &plan.clusterable {
            let id = plan.members[member].id;
            let entry = &scene.batches[&id];
            // A new model or material gives meaning to an id that named nothing.
            let choices = [
                (Field::Model, scene.geometry.models.changes()),
                (Field::Material, scene.materials.changes()),
            ];
            let choices = choices
                .iter()
                .filter(|(field, _)| entry.source().layout.has(*field))
                .map(|(_, changes)| changes);
            let (changes, edited) = (entry.stamp(), std::mem::take(&mut *entry.edited.lock()));
            let stamp = [changes - entry.small_edits, scene.shapes, choices.sum()];
            // A batch that is new and out of kernels' reach has no need to rest first.
            let rested = if changes == entry.stamp() { RESTING_RENDERS } else { 0 };
            let state = self.0.entry(id).or_insert(State { stamp, rested, built: None });
            let abandoned =
                state.built.as_mut().is_some_and(|built| !built.will_be_filled_before(commands));
            let worn = state
                .built
                .as_ref()
                .is_some_and(|built| built.refitted > plan.members[member].len as usize / 16);
            if state.stamp != stamp || abandoned || worn {
                dropped |= state.built.is_some();
                *state = State { stamp, rested: 0, built: None };
            } else if state.built.is_none() {
                state.rested += 1;
                due.extend((state.rested > RESTING_RENDERS).then_some((member, Due::Gathering)));
            } else if !edited.is_empty() {
                due.push((member, Due::Refit(state.built.take().expect("checked above"), edited)));
            }
        }
        (dropped, due)
    }
}

impl Built {
    fn will_be_filled_before(&mut self, commands: &Commands) -> bool {
        self.pending.take_if(|ticket| ticket.is_submitted());
        self.pending.as_ref().is_none_or(|ticket| *ticket == commands.ticket())
    }
}

/// The steps of `gather.comp`.
const MEASURE: u32 = 0;
const ENCODE: u32 = 1;
const BOUND: u32 = 2;
const REFIT: u32 = 3;

impl Ready<'_> {
    /// Records the gathering or the refit of one member.
    pub(super) fn tend(&mut self, commands: &mut Commands, member: usize, due: Due) -> Result<()> {
        let (gpu, id, len) =
            (&self.scene.gpu, self.plan.members[member].id, self.plan.members[member].len);
        let words = |len: u32| Buffer::<u32>::zeroed(gpu, len as usize);
        let (mut built, keys, groups, steps) = match due {
            Due::Gathering => {
                let clusters = len.div_ceil(CLUSTER);
                let boxes = words(clusters * (size_of::<tables::Box>() / 4) as u32)?;
                self.prepared.plan = None;
                let built = Built {
                    order: words(len)?,
                    boxes,
                    homes: words(len)?,
                    refitted: 0,
                    pending: None,
                };
                (built, words(len)?, clusters, &[MEASURE, ENCODE, BOUND][..])
            }
            Due::Refit(mut built, edited) => {
                built.refitted += edited.len();
                (built, Buffer::from_slice(gpu, &edited)?, edited.len() as u32, &[REFIT][..])
            }
        };
        let (origin_high, origin_low) = tables::split(self.scene.batches[&id].settings.origin);
        let (camera_axes, extremes) = (glam::Vec3::AXES, words(6)?);
        self.set_frame(
            commands,
            &tables::Frame { origin_high, origin_low, camera_axes, ..self.frame() },
        )?;
        for &step in steps {
            if step == BOUND {
                self.primitives().sort_pairs(commands, &keys, &built.order, Count::All)?;
            }
            let (kernel, Built { order, boxes, homes, .. }) =
                (self.kernel(BuiltIn::Gather)?, &built);
            for (name, buffer) in [
                ("extremes", &extremes),
                ("keys", &keys),
                ("clustered", order),
                ("homes", homes),
                ("boxes", boxes),
            ] {
                kernel.bindings.set(name, address(commands, buffer)?)?;
            }
            kernel
                .bindings
                .set("groups", groups)?
                .set("batch", member as u32)?
                .set("step", step)?;
            kernel.run(commands, groups * CLUSTER)?;
        }
        built.pending = Some(commands.ticket());
        self.prepared.clusters.0.get_mut(&id).expect("reviewed before").built = Some(built);
        Ok(())
    }
}
