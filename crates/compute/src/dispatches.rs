use std::sync::Arc;

use ash::vk;
use massdraw_device::{Deferred, Recording};
use massdraw_shader::{Bindings, Binds, NotedBind, Pipeline};

use crate::Result;

pub(crate) enum Groups {
    Direct([u32; 3]),
    Indirect(vk::Buffer, vk::DeviceSize),
}

/// Dispatches with no other step between them.
///
/// They wait as plain data because the driver takes several times as long over each as we do, so
/// that a long run is best given to it on several cores.
#[derive(Default)]
pub(crate) struct Dispatches {
    binds: Binds,
    all: Vec<(NotedBind, Groups)>,
}

impl Dispatches {
    /// # Safety
    ///
    /// `keeper` is the recording that came with this run, and `groups` is valid for as long.
    pub unsafe fn add(
        &mut self,
        keeper: &mut Recording,
        pipeline: &Arc<Pipeline>,
        bindings: &Bindings,
        groups: Groups,
    ) -> Result<()> {
        self.all.push((self.binds.note(keeper, pipeline, bindings)?, groups));
        Ok(())
    }
}

impl Deferred for Dispatches {
    fn steps(&self) -> usize {
        self.all.len()
    }

    fn record(&mut self, recording: &mut Recording) {
        for (index, (bind, groups)) in self.all.drain(..).enumerate() {
            recording.labelled(self.binds.pipeline(&bind).label(), |recording| {
                match groups {
                    Groups::Direct(_) => recording.kernel_barrier(index > 0),
                    Groups::Indirect(..) => recording.barrier(),
                }
                // SAFETY: the binds are recorded in order, and `add`'s caller vouched for the groups.
                unsafe {
                    self.binds.record(recording, &bind);
                    let (device, raw) = (recording.device().raw(), recording.raw());
                    match groups {
                        Groups::Direct([x, y, z]) => device.cmd_dispatch(raw, x, y, z),
                        Groups::Indirect(buffer, at) => {
                            device.cmd_dispatch_indirect(raw, buffer, at)
                        }
                    }
                }
            });
        }
        self.binds.clear();
    }
}
