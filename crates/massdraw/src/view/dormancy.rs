//! Lets occlusion culling rest while it finds nothing hidden, since it has a cost of its own.
//!
//! It is then tried once in a while, and comes back when it pays. The picture is the same either way.

use crate::{Commands, Pending, Result, Statistics};

/// One frame in this many is looked at, with occlusion culling on.
const PERIOD: u32 = 16;
/// Its statistics are read this many frames later, when they have surely arrived, so that which
/// frames rest does not depend on timing.
const DELAY: u32 = 4;

#[derive(Default)]
pub(super) struct Dormancy {
    frame: u32,
    resting: bool,
    trial: Option<Pending<Statistics>>,
}

impl Dormancy {
    /// Starts a frame, and says whether it should cull by occlusion.
    pub fn next_frame(&mut self) -> bool {
        self.frame = (self.frame + 1) % PERIOD;
        if self.frame == DELAY {
            let trial = self.trial.take().and_then(|trial| trial.poll().ok().flatten());
            self.resting = trial.is_some_and(|it| {
                let hidden = it.culled_occluded + it.culled_in_clusters_occluded;
                100 * hidden <= it.visible && it.meshlets + it.culled_meshlets == 0
            });
        }
        !self.resting || self.frame == 0
    }

    /// Ends the frame.
    pub fn watch(&mut self, commands: &mut Commands, counters: &crate::Buffer<u64>) -> Result<()> {
        if self.frame == 0 {
            self.trial = Some(Pending::new(commands, counters, |counters| {
                Statistics::default().with(counters)
            })?);
        }
        Ok(())
    }
}
